# ctnn_train(): training as a step of the build, which leaves the weights in a header.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/build_step.cmake")

# ctnn_train(<target> NAME <name> HEADER <file> ARGUMENTS <start> <rows> <recipe> [DEPENDS <target>...])
function(ctnn_train target)
    _ctnn_parse_step(train "<start> <rows> <recipe>" ${target} ${ARGN})
    _ctnn_build_step(${target} Training "#include <ctnn/io/train_step.hpp>
#include \"${arg_HEADER}\"

int main(int, char** argv) { return ctnn::train_step(argv[1], \"${arg_NAME}\", ${arguments}); }
")
endfunction()
