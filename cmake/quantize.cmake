# ctnn_quantize(): calibration as a step of the build, which leaves an int8 network in a header.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/build_step.cmake")

# ctnn_quantize(<target> NAME <name> [HEADER <file>] ARGUMENTS <net> <rows> [<options>] [DEPENDS <target>...])
# ctnn_quantize(<target> NAME <name> [HEADER <file>] ARGUMENTS <net> [<options>] CALIBRATION <file> [DEPENDS <target>...])
function(ctnn_quantize target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "CALIBRATION" "")
    _ctnn_parse_step(quantize "<net> <rows>" ${target} ${given_UNPARSED_ARGUMENTS})

    cmake_parse_arguments(PARSE_ARGV 1 given "" "NAME;HEADER;CALIBRATION" "ARGUMENTS;DEPENDS")
    list(POP_FRONT given_ARGUMENTS net)
    if(DEFINED given_CALIBRATION)
        cmake_path(ABSOLUTE_PATH given_CALIBRATION NORMALIZE)
        _ctnn_require_importer()
        # Plain numbers, since a compiler would take minutes over a hundred pictures.
        set(step_inputs "${folder}/rows.txt")
        add_custom_command(OUTPUT "${step_inputs}"
            COMMAND ctnn-import "${given_CALIBRATION}" --name rows --plain --double -o "${step_inputs}"
            DEPENDS ctnn-import "${given_CALIBRATION}"
            COMMENT "Reading the rows for ${arg_NAME}"
            VERBATIM)
        list(PREPEND given_ARGUMENTS "ctnn::io::calibration_file{argv[2]}")
    elseif(NOT given_ARGUMENTS)
        message(FATAL_ERROR "ctnn_quantize: give the rows to calibrate on, after the network or as CALIBRATION <file>.")
    endif()
    list(JOIN given_ARGUMENTS ", " rest)

    _ctnn_build_step(${target} Quantising "#include <ctnn/io/quantize_step.hpp>
#include <ctnn/simplify/simplified.hpp>
${includes}
constexpr auto ctnn_original = ${net};

int main(int, char** argv) {
    return ctnn::io::quantize_step(argv[1], \"${arg_NAME}\", ctnn_original, ctnn::simplified<ctnn_original>, ${rest});
}
" ${step_inputs})
    _ctnn_header_needs_ctnn(${target})
endfunction()
