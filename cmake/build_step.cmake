# Runs a few lines of C++ natively as a step of the build: the form that jobs too heavy for the compiler take.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/generated_header.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/host_program.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")

# _ctnn_parse_step(<job> <usage> <target> NAME <name> HEADER <file> ARGUMENTS <argument>... [DEPENDS <target>...])
#
# Reads a call of ctnn_<job>(), where <usage> names the ARGUMENTS. It sets arg_NAME, arg_HEADER and arg_DEPENDS;
# `arguments` and `includes`, as C++; `header`, which the step writes; and the step's name `step` and its `folder`.
function(_ctnn_parse_step job usage target)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "NAME;HEADER" "ARGUMENTS;DEPENDS")
    if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_ARGUMENTS OR NOT (DEFINED arg_HEADER OR job STREQUAL "quantize"))
        message(FATAL_ERROR "Usage: ctnn_${job}(<target> NAME <name> HEADER <file> ARGUMENTS ${usage})")
    endif()

    if(DEFINED arg_HEADER)
        cmake_path(ABSOLUTE_PATH arg_HEADER NORMALIZE)
        set(includes "#include \"${arg_HEADER}\"\n")
    else() # The arguments that are plain names are those of generated headers.
        set(includes ${arg_ARGUMENTS})
        list(FILTER includes INCLUDE REGEX "^[A-Za-z_][A-Za-z0-9_]*$")
        list(TRANSFORM includes REPLACE "^(.+)$" "#include \"\\1.hpp\"\n")
        list(JOIN includes "" includes)
    endif()
    list(JOIN arg_ARGUMENTS ", " arguments)
    _ctnn_header_path(header ${target} "${arg_NAME}")
    set(step ${target}_${job}_${arg_NAME})
    set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/steps/${step}")
    foreach(result IN ITEMS arg_NAME arg_HEADER arg_DEPENDS arguments includes header step folder)
        set(${result} "${${result}}" PARENT_SCOPE)
    endforeach()
endfunction()

# Follows _ctnn_parse_step(). It compiles <code> with the include folders and definitions of <target>, and runs it to
# write `header`. The code may include any imported header, and any header that <target> was given before this call.
# <doing> is what the build prints. Any further arguments are files that the program is given after the header.
function(_ctnn_build_step target doing code)
    _ctnn_step_program(${target} ${step} "${folder}" "${code}" ${arg_DEPENDS})
    add_custom_command(OUTPUT "${header}"
        COMMAND ${step} "${header}" ${ARGN}
        DEPENDS ${step} ${ARGN}
        COMMENT "${doing} ${arg_NAME}"
        USES_TERMINAL # Progress shows as it is printed.
        VERBATIM)
    _ctnn_attach_header(${target} "${header}" ${step}_header)
endfunction()

# Builds <code> for the host as the program <step>, from <folder>, after the targets that follow.
function(_ctnn_step_program target step folder code)
    get_target_property(type ${target} TYPE)
    set(usage "")
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(usage INTERFACE_)
    endif()

    # Both files keep their time stamps while their text is the same, so configuring again does not repeat the job.
    file(CONFIGURE OUTPUT "${folder}/main.cpp" CONTENT "@code@" @ONLY)
    file(GENERATE OUTPUT "${folder}/settings$<CONFIG>.cmake" CONTENT
"set(step ${step})
set(source [==[${folder}/main.cpp]==])
set(include_folders [==[$<TARGET_PROPERTY:${target},${usage}INCLUDE_DIRECTORIES>]==])
set(boost_folder [==[${CTNN_BOOST_INCLUDE_DIR}]==])
set(definitions [==[$<TARGET_PROPERTY:${target},${usage}COMPILE_DEFINITIONS>]==])
" CONDITION $<COMPILE_LANGUAGE:CXX>)

    _ctnn_imports_target(all_imports)
    get_property(earlier_writers TARGET ${target} PROPERTY CTNN_HEADER_WRITERS)
    _ctnn_host_program(${step}
        SOURCE_DIR "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_step"
        DEFINE "SETTINGS=${folder}/settings$<CONFIG>.cmake"
        DEPENDS ${all_imports} ${earlier_writers} ${ARGN})
endfunction()
