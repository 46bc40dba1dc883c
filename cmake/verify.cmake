# ctnn_verify(): a proof as a step of the build, on every core. The build fails unless the claim holds.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/build_step.cmake")

# ctnn_verify(<target> NAME <name> HEADER <file> ARGUMENTS <net> <claim> [<budget>] [DEPENDS <target>...])
function(ctnn_verify target)
    _ctnn_build_step(verify Proving "<net> <claim>" ${target} ${ARGN})
endfunction()
