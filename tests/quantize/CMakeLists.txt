find_package(Threads REQUIRED)

ctnn_suite(int8 calibration.cpp digits.cpp kernels.cpp memory.cpp own_layers.cpp quantize.cpp)
target_link_libraries(test_int8 PRIVATE test_data Threads::Threads)
target_compile_options(test_int8 PRIVATE -O0) # tests/targets runs the optimised kernels.

if(NOT CTNN_SANITIZE)
    ctnn_test(int8_in_the_compiler in_the_compiler.cpp)
    target_link_libraries(test_int8_in_the_compiler PRIVATE test_data)
    target_compile_options(test_int8_in_the_compiler PRIVATE -O0)
endif()

ctnn_must_fail_each()

# These mistakes show only deep within a call, so their sentence comes with a longer backtrace.
ctnn_must_fail(fail_at_length/int8_large_hinge.cpp 50)
ctnn_must_fail(fail_at_length/int8_short_workspace.cpp 50)
ctnn_must_fail(fail_at_length/stored_int8_too_short.cpp 70)
