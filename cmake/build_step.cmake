# Runs a few lines of C++ natively as a step of the build: the form that jobs too heavy for the compiler take.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/host_program.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")

# _ctnn_build_step(<target> <step> CODE <c++> OUTPUT <file> COMMENT <text> [DEPENDS <target>...])
#
# Compiles CODE with the include folders and definitions of <target>, and adds a custom command that runs it with OUTPUT
# as its argument. CODE may include any imported header, and any header that <target> was given before this call.
function(_ctnn_build_step target step)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "CODE;OUTPUT;COMMENT" "DEPENDS")

    get_target_property(type ${target} TYPE)
    set(usage "")
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(usage INTERFACE_)
    endif()

    # Both files keep their time stamps while their text is the same, so configuring again does not repeat the job.
    set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/steps/${step}")
    file(CONFIGURE OUTPUT "${folder}/main.cpp" CONTENT "@arg_CODE@" @ONLY)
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
        DEPENDS ${all_imports} ${earlier_writers} ${arg_DEPENDS})

    add_custom_command(OUTPUT "${arg_OUTPUT}"
        COMMAND ${step} "${arg_OUTPUT}"
        DEPENDS ${step}
        COMMENT "${arg_COMMENT}"
        USES_TERMINAL # Progress shows as it is printed.
        VERBATIM)
endfunction()
