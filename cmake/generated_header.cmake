# Puts a header that the build writes on a target's include path.
include_guard(GLOBAL)

# Sets <result> to the path of the header <name>.hpp of <target>.
function(_ctnn_header_path result target name)
    if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
        message(FATAL_ERROR "ctnn: NAME must be a C++ identifier, but is \"${name}\".")
    endif()
    set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/include/${target}")
    file(MAKE_DIRECTORY "${folder}")
    set(${result} "${folder}/${name}.hpp" PARENT_SCOPE)
endfunction()

# Lets <target>, and whatever links it, include <header> once the new target <writer> has made it.
function(_ctnn_attach_header target header writer)
    add_custom_target(${writer} DEPENDS "${header}")
    add_dependencies(${target} ${writer})
    set_property(TARGET ${target} APPEND PROPERTY CTNN_HEADER_WRITERS ${writer})

    # One target for all of them, since tools such as clang-tidy need the headers but not the programs.
    if(NOT TARGET ctnn_generated_headers)
        add_custom_target(ctnn_generated_headers)
    endif()
    add_dependencies(ctnn_generated_headers ${writer})

    get_target_property(type ${target} TYPE)
    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(scope INTERFACE)
    endif()
    cmake_path(GET header PARENT_PATH folder)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
endfunction()

# Links ctnn for such a header. Properties, unlike target_link_libraries(), leave the user free to call that
# in either form.
function(_ctnn_header_needs_ctnn target)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:ctnn::ctnn>")
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ctnn::ctnn)
    endif()
endfunction()
