# cmake -DOUTPUT=ctnn.hpp [-DHEADERS=imported.hpp;io/summary.hpp] -P single_header.cmake
# Writes ctnn.hpp, and any further HEADERS, as one file that needs only Boost and the standard library.
cmake_minimum_required(VERSION 3.25)
cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/..")

# Appends a header to the global property `text`, after those that it includes. Each comes once.
function(append_header name)
    get_property(is_done GLOBAL PROPERTY "done ${name}")
    if(is_done)
        return()
    endif()
    set_property(GLOBAL PROPERTY "done ${name}" ON)

    file(READ "${root}/include/ctnn/${name}" code)
    string(PREPEND code "\n")
    string(REGEX MATCHALL "\n#include <ctnn/[^>]+" includes "${code}")
    list(TRANSFORM includes REPLACE "\n#include <ctnn/" "")
    # A header may hold code before an include, as meta/supported.hpp does, so each goes just where it stood.
    foreach(included IN LISTS includes)
        string(FIND "${code}" "\n#include <ctnn/${included}>" place)
        string(SUBSTRING "${code}" 0 ${place} before)
        append_code("${before}")
        append_header("${included}")
        string(LENGTH "\n#include <ctnn/${included}>" length)
        math(EXPR place "${place} + ${length}")
        string(SUBSTRING "${code}" ${place} -1 code)
    endforeach()
    append_code("${code}")
endfunction()

# Online compilers limit the size of a source, so comments on lines of their own and indentation are left out.
function(append_code code)
    string(REGEX REPLACE "\n(#pragma once| *//[^\n]*)" "" code "${code}")
    string(REGEX REPLACE "\n[\n ]+" "\n" code "${code}")
    set_property(GLOBAL APPEND_STRING PROPERTY text "${code}")
endfunction()

foreach(name IN ITEMS ctnn.hpp ${HEADERS})
    append_header(${name})
endforeach()
get_property(text GLOBAL PROPERTY text)
file(READ "${root}/LICENSE" licence)
file(WRITE "${OUTPUT}" "/* ctnn as one header, without its comments.\n\n${licence}*/
#ifndef CTNN_DETAIL_SINGLE_HEADER\n#define CTNN_DETAIL_SINGLE_HEADER\n${text}\n#endif\n")
