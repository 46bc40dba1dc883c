# A user's project. use_ctnn.sh builds it.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
option(WITH_DATA "Use ctnn_import()" ON)
option(WITH_PROOF "Use ctnn_verify()" OFF)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(ctnn GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
    FetchContent_MakeAvailable(ctnn)
else()
    find_package(ctnn 0.1 REQUIRED)
endif()

if(WITH_DATA)
    add_library(scoring STATIC scoring.cpp)
    target_link_libraries(scoring PRIVATE ctnn::ctnn)
    ctnn_import(scoring xor.csv NAME truth_table PREDICT a_xor_b)
    ctnn_import(scoring gain.onnx NAME gain) # y = x w, with w in "gain weights.bin", which use_ctnn.sh writes
endif()

if(WITH_PROOF) # No source of its own includes the verdict.
    add_library(gained STATIC gained.cpp)
    target_link_libraries(gained PRIVATE ctnn::ctnn)
    ctnn_verify(gained NAME is_gentle HEADER gained.hpp ARGUMENTS amplifier "ctnn::for_all(inputs, ctnn::out<0> < 2)")
endif()

if(CMAKE_CROSSCOMPILING) # Programs would need a board's start-up code.
    return()
endif()

add_executable(by_hand by_hand.cpp)
target_link_libraries(by_hand PRIVATE ctnn::ctnn)
if(WITH_DATA)
    add_executable(score score.cpp)
    target_link_libraries(score PRIVATE scoring)
endif()
