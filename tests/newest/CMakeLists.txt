# ctnn on the newest compilers and libraries: `./dev newest` builds this with those of conda-forge.
cmake_minimum_required(VERSION 3.25)
project(ctnn_on_newest LANGUAGES CXX)
enable_testing()

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
include("${root}/cmake/warnings.cmake")
if(NOT CTNN_IMPORTER)
    add_subdirectory("${root}/tools/import" import)
    add_test(NAME importer
        COMMAND "${root}/tests/import/command_line.sh" $<TARGET_FILE:ctnn-import> "${PROJECT_BINARY_DIR}/scratch")
endif()
add_subdirectory("${root}" ctnn)

function(program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ctnn::ctnn ctnn_warnings)
    target_compile_options(${name} PRIVATE -O2)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

program(each_feature ../package/each_feature.cpp)
program(equal_bits ../targets/equal_bits.cpp ../targets/hosted_board.cpp)
target_include_directories(equal_bits PRIVATE "${root}/firmware/board")
target_compile_definitions(equal_bits PRIVATE FLOAT_CASES)
ctnn_import(equal_bits "${root}/data/iris.csv" NAME iris CLASSIFY species)
