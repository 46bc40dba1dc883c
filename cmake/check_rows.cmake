# A script that ctnn_import() runs on a new HEADER. If its checked rows are a program, it builds that with COMPILER and
# the INCLUDES, and runs it. A header that fails is removed, so that nothing is built from it.
file(STRINGS "${HEADER}" is_program REGEX "^#ifdef CTNN_CHECK_ROWS$" LIMIT_COUNT 1)
if(NOT is_program)
    return()
endif()

string(REPLACE "|" ";" INCLUDES "${INCLUDES}")
list(FILTER INCLUDES EXCLUDE REGEX "^$")
list(TRANSFORM INCLUDES PREPEND -I)
set(program "${HEADER}.check${CMAKE_HOST_EXECUTABLE_SUFFIX}")
execute_process(COMMAND "${COMPILER}" -std=c++20 -w ${INCLUDES} -DCTNN_CHECK_ROWS -x c++ "${HEADER}" -o "${program}"
    RESULT_VARIABLE failed)
if(NOT failed)
    execute_process(COMMAND "${program}" RESULT_VARIABLE failed)
    file(REMOVE "${program}")
endif()
if(failed)
    file(REMOVE "${HEADER}")
    message(FATAL_ERROR "ctnn_import: the check of INPUTS and OUTPUTS failed.")
endif()
