# Builds a program for the machine that runs the build, also when that build is for another machine.
# A CMake project has one toolchain, so the program is a project of its own. That also keeps it optimised and clear of
# the user's flags, such as -fno-exceptions or -ffast-math.
include_guard(GLOBAL)
include(ExternalProject)

# Sets CTNN_HOST_CXX.
macro(_ctnn_find_host_compiler)
    if(CMAKE_CROSSCOMPILING)
        find_program(CTNN_HOST_CXX NAMES c++ g++ clang++ REQUIRED NO_CMAKE_FIND_ROOT_PATH
            DOC "The compiler of the programs that ctnn runs during the build")
    elseif(NOT CTNN_HOST_CXX)
        set(CTNN_HOST_CXX "${CMAKE_CXX_COMPILER}")
    endif()
endmacro()

# _ctnn_host_program(<name> SOURCE_DIR <project> [DEFINE <variable>=<value>...] [DEPENDS <target>...])
#
# Builds the executable <name> of <project> and makes it the imported target <name>. A custom command that runs it and
# DEPENDS on it runs again whenever the program changes.
function(_ctnn_host_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE_DIR" "DEFINE;DEPENDS")

    _ctnn_find_host_compiler()
    set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/host/${name}")
    set(program "${folder}/bin/${name}${CMAKE_HOST_EXECUTABLE_SUFFIX}")
    list(TRANSFORM arg_DEFINE PREPEND -D)
    if(NOT CMAKE_CROSSCOMPILING)
        list(JOIN CMAKE_PREFIX_PATH "|" prefixes)
        list(APPEND arg_DEFINE "-DCMAKE_PREFIX_PATH=${prefixes}")
    endif()

    ExternalProject_Add(${name}_build
        SOURCE_DIR "${arg_SOURCE_DIR}"
        PREFIX "${folder}"
        BINARY_DIR "${folder}/build"
        LIST_SEPARATOR "|"
        CMAKE_ARGS --fresh --no-warn-unused-cli ${arg_DEFINE}
            "-DCMAKE_CXX_COMPILER=${CTNN_HOST_CXX}"
            "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
            "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=${folder}/bin"
            -DCMAKE_BUILD_TYPE=Release
            # Left unset, these would be read from an environment that describes the target.
            -DCMAKE_TOOLCHAIN_FILE= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
        BUILD_COMMAND "${CMAKE_COMMAND}" --build . --config Release
        BUILD_ALWAYS ON # Only the inner build knows which headers the program includes.
        BUILD_BYPRODUCTS "${program}"
        INSTALL_COMMAND ""
        EXCLUDE_FROM_ALL ON)
    if(arg_DEPENDS)
        add_dependencies(${name}_build ${arg_DEPENDS})
    endif()

    add_executable(${name} IMPORTED GLOBAL)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${program}")
    add_dependencies(${name} ${name}_build)
endfunction()
