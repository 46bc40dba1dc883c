# tests/onnx adds this folder, and has its helpers.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(scratch "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(tflite_tests corpus.cpp importing.cpp)
target_link_libraries(tflite_tests PRIVATE ctnn_importer ctnn_catch ctnn_tflite_schema)
target_compile_definitions(tflite_tests PRIVATE CORPUS_FOLDER="${here}" SCRATCH_FOLDER="${scratch}/scratch")
target_compile_options(tflite_tests PRIVATE -O0) # Optimising so many networks would be most of the cost.
add_test(NAME tflite COMMAND tflite_tests)

function(list_tflite_models target folders)
    file(GLOB models CONFIGURE_DEPENDS "${folders}/*/model.tflite")
    foreach(model IN LISTS models)
        cmake_path(GET model PARENT_PATH folder)
        cmake_path(GET folder FILENAME name)
        list_model(${target} ${name} "${model}")
    endforeach()
    write_model_list(${target})
endfunction()

list_tflite_models(tflite_tests "${here}/models")
set(mlp "${here}/models/mlp_int8")
ctnn_import(tflite_tests "${mlp}/model.tflite" NAME checked_mlp INPUTS "${mlp}/inputs.csv" OUTPUTS "${mlp}/outputs.csv")
ctnn_import(tflite_tests "${mlp}/model.tflite" NAME mlp_in_float FLOAT)

if(CTNN_PACKAGE_TESTS)
    add_test(NAME tflite.check_rows COMMAND "${here}/check_rows.sh" $<TARGET_FILE:ctnn-import> "${scratch}/check_rows")
    set_tests_properties(tflite.check_rows PROPERTIES LABELS wide
        ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()

if(CTNN_PACKAGE_TESTS AND CTNN_REAL_MODELS)
    add_executable(tflite_published published.cpp)
    target_link_libraries(tflite_published PRIVATE ctnn_warnings ctnn_catch)
    target_compile_options(tflite_published PRIVATE -O0)
    list_tflite_models(tflite_published "${CTNN_REAL_MODELS}")
    add_test(NAME tflite.published COMMAND tflite_published)
    set_tests_properties(tflite.published PROPERTIES LABELS wide)
elseif(CTNN_PACKAGE_TESTS)
    add_test(NAME tflite.published COMMAND "${CMAKE_COMMAND}" -E echo "CTNN_REAL_MODELS is not set")
    set_tests_properties(tflite.published PROPERTIES LABELS wide SKIP_REGULAR_EXPRESSION "is not set")
endif()
