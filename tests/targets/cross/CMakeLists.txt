# The tests for one target. The folder above builds this project once with each toolchain.
cmake_minimum_required(VERSION 3.25)
project(ctnn_on_a_target LANGUAGES CXX)
enable_testing()

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
add_subdirectory("${root}" ctnn)
include("${root}/cmake/warnings.cmake")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^cortex-m")
    add_subdirectory("${root}/firmware/board" board)
else()
    add_library(board OBJECT ../hosted_board.cpp)
    target_include_directories(board PUBLIC "${root}/firmware/board")
    target_compile_features(board PUBLIC cxx_std_20)
endif()

function(target_test name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ctnn::ctnn ctnn_warnings board)
    target_compile_options(${name} PRIVATE ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

target_test(equal_bits ../equal_bits.cpp -O2 -ffp-contract=fast -DFLOAT_CASES)
ctnn_import(equal_bits "${root}/data/iris.csv" NAME iris CLASSIFY species)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^cortex-m[04]$")
    target_test(stack_O2 stack.cpp -O2)
    target_test(stack_Os stack.cpp -Os)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL cortex-m4)
    target_test(stack_O0 stack.cpp -O0)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL cortex-m0)
    target_test(integers_only integers_only.cpp -Os)
    add_test(NAME no_float_code COMMAND "${CMAKE_NM}" $<TARGET_FILE:integers_only>)
    set_tests_properties(no_float_code PROPERTIES
        PASS_REGULAR_EXPRESSION firmware_main FAIL_REGULAR_EXPRESSION "__aeabi_(c?[fd]|u?[il]2[fd])")
endif()
