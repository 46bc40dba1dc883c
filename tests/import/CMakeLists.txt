add_executable(import_tests cpp_text.cpp csv_forms.cpp csv_refusals.cpp csv_slips.cpp csv_words.cpp
    generated_headers.cpp import_file.cpp)
target_link_libraries(import_tests PRIVATE ctnn::ctnn ctnn_importer ctnn_catch)
target_compile_definitions(import_tests PRIVATE
    CTNN_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}/scratch" CTNN_SLIPS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/slips")
if(NOT DEFINED CMAKE_UNITY_BUILD) # These share their headers.
    set_target_properties(import_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(csv_forms.cpp csv_refusals.cpp csv_slips.cpp csv_words.cpp PROPERTIES UNITY_GROUP csv)
endif()
target_compile_options(import_tests PRIVATE -O0) # The work is in the importer, so optimising these would gain nothing.

ctnn_import(import_tests ../../data/iris.csv NAME iris CLASSIFY species)
ctnn_import(import_tests ../../data/digits.csv NAME digits CLASSIFY 65)
ctnn_import(import_tests awkward.csv NAME awkward CLASSIFY label IGNORE id)
ctnn_import(import_tests awkward.csv NAME awkward_double PREDICT 3 id IGNORE label DOUBLE OPTIONS --delimiter comma)

add_test(NAME import COMMAND import_tests)
add_test(NAME import.command_line
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/command_line.sh" $<TARGET_FILE:ctnn-import> "${CMAKE_CURRENT_BINARY_DIR}/cli")
add_test(NAME import.c_library COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/c_library.sh" $<TARGET_FILE:ctnn-import>
    "${CMAKE_CURRENT_BINARY_DIR}/c_library" "${CMAKE_CXX_COMPILER}" "${CTNN_BOOST_INCLUDE_DIR}")

add_subdirectory(../onnx "${PROJECT_BINARY_DIR}/tests/onnx")
