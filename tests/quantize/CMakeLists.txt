find_package(Threads REQUIRED)

ctnn_test(int8 calibration.cpp digits.cpp kernels.cpp memory.cpp own_layers.cpp quantize.cpp)
target_link_libraries(test_int8 PRIVATE test_data Threads::Threads)
target_compile_options(test_int8 PRIVATE -O0) # tests/targets runs the optimised kernels.

if(NOT CTNN_SANITIZE)
    target_sources(test_int8 PRIVATE in_the_compiler.cpp)
endif()

ctnn_must_fail_each()
