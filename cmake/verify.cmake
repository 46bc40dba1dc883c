# ctnn_verify(): a proof as a step of the build, on every core. The build fails unless the claim holds, and holds for
# the network and the claim as <target> compiles them.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/build_step.cmake")

# ctnn_verify(<target> NAME <name> HEADER <file> ARGUMENTS <net> <claim> [<budget>] [DEPENDS <target>...])
function(ctnn_verify target)
    _ctnn_parse_step(verify "<net> <claim>" ${target} ${ARGN})

    # The prover's program and the verdict both include this, each with its own flags.
    set(subject ctnn_subject_of_${arg_NAME})
    file(CONFIGURE OUTPUT "${folder}/subject.hpp" @ONLY CONTENT [[
#pragma once
#include <ctnn/io/fingerprint.hpp>
#include "@arg_HEADER@"

struct @subject@ {
    static constexpr ctnn::detail::proof_subject value{@arguments@};
};
]])
    _ctnn_build_step(${target} Proving "#include <ctnn/io/verify_step.hpp>
#include \"${folder}/subject.hpp\"

int main(int, char** argv) {
    const auto name = ctnn::io::verdict_about<${subject}>(\"${arg_NAME}\", R\"path(${folder}/subject.hpp)path\");
    return ctnn::verify_step(argv[1], name, ${arguments});
}
")

    # This source makes the check also where no other includes the verdict.
    file(CONFIGURE OUTPUT "${folder}/check.cpp" CONTENT "#include \"@header@\"\n" @ONLY)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
        target_sources(${target} INTERFACE "$<BUILD_INTERFACE:${folder}/check.cpp>")
    else()
        target_sources(${target} PRIVATE "${folder}/check.cpp")
    endif()
    _ctnn_header_needs_ctnn(${target})
endfunction()
