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
if(NOT CTNN_SANITIZE)
    set(names int8_large_hinge int8_short_workspace stored_int8_too_short)
    set(line_limits 50 50 70)
    foreach(name most_lines IN ZIP_LISTS names line_limits)
        add_test(NAME fail.${name} COMMAND "${CMAKE_COMMAND}" -DMOST_LINES=${most_lines}
            "-DCOMPILER=${CMAKE_CXX_COMPILER}"
            "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/fail_at_length/${name}.cpp" "-DINCLUDE=${PROJECT_SOURCE_DIR}/include"
            "-DBOOST=${CTNN_BOOST_INCLUDE_DIR}" -P "${PROJECT_SOURCE_DIR}/cmake/must_fail.cmake")
    endforeach()
endif()
