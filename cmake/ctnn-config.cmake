# What find_package(ctnn) reads.

if(CMAKE_VERSION VERSION_LESS 3.25)
    set(ctnn_FOUND FALSE)
    set(ctnn_NOT_FOUND_MESSAGE "ctnn needs CMake 3.25 or later.")
    return()
endif()
cmake_policy(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/boost.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/quantize.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/train.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/verify.cmake")

if(NOT TARGET ctnn::ctnn)
    include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
    _ctnn_use_boost(ctnn::ctnn)
endif()
if(NOT TARGET ctnn-import AND NOT CTNN_IMPORTER)
    include("${CMAKE_CURRENT_LIST_DIR}/importer_target.cmake" OPTIONAL)
endif()
