# ctnn_train(): training as a step of the build, which leaves the weights in a header.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/build_step.cmake")

# ctnn_train(<target> NAME <name> HEADER <file> ARGUMENTS <start> <rows> <recipe> [DEPENDS <target>...])
function(ctnn_train target)
    _ctnn_build_step(train Training "<start> <rows> <recipe>" ${target} ${ARGN})
endfunction()
