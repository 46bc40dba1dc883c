# The host project of one build step. build_step.cmake writes its source and its SETTINGS.
cmake_minimum_required(VERSION 3.25)
project(ctnn_build_step LANGUAGES CXX)
include("${SETTINGS}")

find_package(Threads REQUIRED)
add_executable(${step} "${source}")
target_compile_features(${step} PRIVATE cxx_std_20)
target_compile_definitions(${step} PRIVATE ${definitions})
target_include_directories(${step} PRIVATE ${include_folders})
if(boost_folder IN_LIST include_folders) # Boost's warnings are not the user's to mend.
    target_include_directories(${step} SYSTEM PRIVATE "${boost_folder}")
endif()
target_link_libraries(${step} PRIVATE Threads::Threads)

# The program runs where it is built, and ctnn's results do not depend on the vector width.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native has_march_native)
if(has_march_native)
    target_compile_options(${step} PRIVATE -march=native)
endif()
