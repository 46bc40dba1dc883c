include("${PROJECT_SOURCE_DIR}/cmake/must_fail.cmake")

# Kernels for wider registers take time to compile, so only the tests that are about them undefine this.
add_compile_definitions(CTNN_FIXED_TARGET)

# ctnn_test(<name> <source>...): one Catch2 program.
function(ctnn_test name)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE ctnn::ctnn ctnn_warnings ctnn_catch)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

# ctnn_suite(<name> <source>...): one that the sanitizer build has too. Clang then need not compile it twice.
function(ctnn_suite name)
    ctnn_test(${name} ${ARGN})
    if(NOT CTNN_SUITES)
        set_target_properties(test_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endfunction()

add_library(test_data INTERFACE)
target_link_libraries(test_data INTERFACE ctnn::ctnn)
ctnn_import(test_data "${PROJECT_SOURCE_DIR}/data/iris.csv" NAME iris CLASSIFY species)
ctnn_import(test_data "${PROJECT_SOURCE_DIR}/data/digits.csv" NAME digits CLASSIFY digit)

ctnn_suite(core math/functions.cpp network.cpp train/data.cpp train/regression.cpp train/training.cpp)
target_link_libraries(test_core PRIVATE test_data)

find_package(Threads REQUIRED)
if(NOT CTNN_SANITIZE) # A sanitizer's frames are not the program's.
    ctnn_test(stack stack.cpp)
    target_link_libraries(test_stack PRIVATE Threads::Threads)
    target_compile_options(test_stack PRIVATE -O0) # Frames are largest without the optimiser.
endif()

ctnn_suite(layers layers/dense.cpp layers/graphs.cpp layers/recurrent.cpp layers/windows.cpp)

find_package(nlohmann_json REQUIRED)
ctnn_suite(golden golden.cpp)
target_link_libraries(test_golden PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_golden PRIVATE GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/golden")

# These hold many networks and run for a moment, so optimising them would be most of their cost.
target_compile_options(test_layers PRIVATE -O0)
target_compile_options(test_golden PRIVATE -O0)

add_subdirectory(crossing)
add_subdirectory(io)
add_subdirectory(pictures)
add_subdirectory(prove)
add_subdirectory(quantize)
add_subdirectory(simplify)
add_subdirectory(streams)
if(NOT CTNN_SANITIZE)
    add_subdirectory(docs)
    add_subdirectory(equal_bits)
    add_subdirectory(flags)
    add_subdirectory(published)
    add_subdirectory(targets)
endif()
