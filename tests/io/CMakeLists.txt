add_executable(write_headers EXCLUDE_FROM_ALL write.cpp)
target_link_libraries(write_headers PRIVATE ctnn::ctnn ctnn_warnings)

set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/written")
file(MAKE_DIRECTORY "${folder}")
set(headers "${folder}/in_float.hpp" "${folder}/in_double.hpp" "${folder}/further.hpp")
add_custom_command(OUTPUT ${headers} COMMAND write_headers ${headers} DEPENDS write_headers VERBATIM)
add_custom_target(written_headers DEPENDS ${headers})

ctnn_suite(io header.cpp fingerprint.cpp int8_header.cpp)
target_include_directories(test_io PRIVATE "${folder}")
add_dependencies(test_io written_headers)
ctnn_train(test_io NAME trained_by_the_build HEADER xor_recipe.hpp ARGUMENTS xor_start xor_table xor_recipe)
ctnn_import(test_io "${PROJECT_SOURCE_DIR}/examples/onnx/iris.onnx" NAME iris_network)
ctnn_quantize(test_io NAME iris_in_int8 ARGUMENTS iris_network CALIBRATION iris_measurements.csv)
add_dependencies(ctnn_generated_headers written_headers)

# They run for a moment, so optimising would be most of their cost.
target_compile_options(write_headers PRIVATE -O0)
target_compile_options(test_io PRIVATE -O0)
if(NOT DEFINED CMAKE_UNITY_BUILD) # These share their headers.
    set_target_properties(test_io PROPERTIES UNITY_BUILD ON)
endif()

ctnn_must_fail_each()
