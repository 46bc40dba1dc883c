# Tests that a file does not compile, and says why in few lines. Its first line is `// error: THE MESSAGE`, and
# another may be `// flags: THE FLAGS`.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    # ctnn_must_fail(SOURCE [MOST_LINES])
    function(ctnn_must_fail source)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM name)
        set(most_lines 20) # Newer compilers quote more of the source around the same error.
        if(ARGC GREATER 1)
            set(most_lines ${ARGV1})
        elseif("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 19)\\.")
            set(most_lines 15)
        endif()
        if(NOT CTNN_SANITIZE)
            add_test(NAME fail.${name} COMMAND "${CMAKE_COMMAND}" -DMOST_LINES=${most_lines}
                "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DSOURCE=${source}" "-DINCLUDE=${PROJECT_SOURCE_DIR}/include"
                "-DBOOST=${CTNN_BOOST_INCLUDE_DIR}" "-DSTANDARD=${CMAKE_CXX_STANDARD}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
        endif()
    endfunction()

    # Every file in the caller's folder fail/.
    function(ctnn_must_fail_each)
        file(GLOB mistakes CONFIGURE_DEPENDS fail/*.cpp)
        foreach(mistake IN LISTS mistakes)
            ctnn_must_fail("${mistake}")
        endforeach()
    endfunction()
    return()
endif()

if(NOT STANDARD)
    set(STANDARD 20)
endif()

file(STRINGS "${SOURCE}" first_line LIMIT_COUNT 1)
if(NOT first_line MATCHES "^// error: (.+)")
    message(FATAL_ERROR "${SOURCE} does not begin with its expected message")
endif()
set(expected "${CMAKE_MATCH_1}")

set(flags -fsyntax-only)
file(STRINGS "${SOURCE}" flag_line REGEX "^// flags: ")
if(flag_line MATCHES "^// flags: (.+)") # The error may then come from the optimiser.
    separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_1} -S -o -")
endif()

execute_process(COMMAND "${COMPILER}" -std=c++${STANDARD} ${flags} "-I${INCLUDE}" -idirafter "${BOOST}" "${SOURCE}"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE output)
string(REPLACE "\\'" "'" output "${output}") # GCC escapes quotes in a template argument.
string(REGEX REPLACE "\"}, [a-z:]*words<[0-9]+>{\"" " " output "${output}") # Clang 19 gets the sentence in pieces.
string(REGEX MATCH "error: [^\n]*" first_error "${output}")
if(expected MATCHES "^[a-z0-9_]+$") # The name of a function that is not constexpr, which Clang gives in a note.
    set(first_error "${output}")
endif()
string(FIND "${first_error}" "${expected}" place)
string(REGEX MATCHALL "\n" line_ends "${output}")
list(LENGTH line_ends lines)

if(status EQUAL 0)
    message(FATAL_ERROR "It compiled.")
elseif(place EQUAL -1)
    message(FATAL_ERROR "The first error does not say: ${expected}\n${output}")
elseif(lines GREATER MOST_LINES)
    message(FATAL_ERROR "The error takes ${lines} lines, and the most is ${MOST_LINES}:\n${output}")
endif()
