cmake_minimum_required(VERSION 3.25)
project(ctnn VERSION 0.2.0 DESCRIPTION "Neural networks that the compiler builds, trains and checks" LANGUAGES CXX)

include(cmake/boost.cmake)
include(cmake/import.cmake)
include(cmake/quantize.cmake)
include(cmake/train.cmake)
include(cmake/verify.cmake)

add_library(ctnn INTERFACE)
add_library(ctnn::ctnn ALIAS ctnn)
target_compile_features(ctnn INTERFACE cxx_std_20)
target_include_directories(ctnn INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
_ctnn_use_boost(ctnn)

# A subproject ends here. It builds the importer only if ctnn_import() is called.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(BUILD_TESTING "Build the tests, examples and benchmarks" ON)
option(CTNN_TESTS "With BUILD_TESTING, build the tests (needs Catch2)" ON)
option(CTNN_PACKAGE_TESTS "With CTNN_TESTS, test the use of ctnn from other projects" ON)
option(CTNN_FLAG_TESTS "With CTNN_TESTS, compile each header alone, and the pinned bits under more flags" ON)
option(CTNN_SUITES "With CTNN_TESTS, also build the Catch2 suites that a sanitizer build has" ON)
option(CTNN_BENCHMARKS "With BUILD_TESTING, build the benchmarks" OFF)
option(CTNN_SANITIZE "Build ctnn's own programs with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CTNN_BUILD_IMPORTER "Build and install ctnn-import (needs CLI11, fmt, libcsv, utf8proc, protobuf and ONNX)" ON)

set(CTNN_ACASXU "$ENV{CTNN_ACASXU}" CACHE PATH "The ACAS Xu benchmark: a folder with instances.csv, onnx/ and vnnlib/")
set(CTNN_REAL_MODELS "$ENV{CTNN_REAL_MODELS}" CACHE PATH "Published models to test on: a folder for each, and penguins.csv")

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(BUILD_TESTING)
    include(cmake/warnings.cmake)
endif()
if(CTNN_BUILD_IMPORTER AND NOT CTNN_IMPORTER AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tools/import)
endif()
include(cmake/install.cmake)

add_custom_target(single_header
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=ctnn.hpp -P "${PROJECT_SOURCE_DIR}/cmake/single_header.cmake"
    COMMENT "Writing ${PROJECT_BINARY_DIR}/ctnn.hpp"
    VERBATIM)

if(NOT BUILD_TESTING)
    return()
endif()

enable_testing()
if(CTNN_TESTS)
    add_subdirectory(tests/support)
    add_subdirectory(tests)
    add_subdirectory(tests/layout)
    add_subdirectory(static_tests)
    if(TARGET ctnn_importer)
        add_subdirectory(tests/import)
    endif()
    if(TARGET ctnn_importer AND CTNN_PACKAGE_TESTS)
        add_subdirectory(tests/package)
    endif()
    if(CTNN_FLAG_TESTS AND NOT CTNN_SANITIZE)
        include(cmake/header_check.cmake)
    endif()
endif()
add_subdirectory(examples)
if(CTNN_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
