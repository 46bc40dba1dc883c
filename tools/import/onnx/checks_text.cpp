#include "checks_text.hpp"

#include "limits.hpp"

namespace ctnn::importer::onnx {

std::int64_t call_effort(const std::vector<layer>& layers, bool in_int8) {
    std::int64_t effort = 0;
    for (const layer& unit : layers) {
        const std::int64_t size = size_of(unit.output);
        const shape& source = unit.sources.empty() ? unit.output : layers[unit.sources[0]].output;
        const bool is_recurrent = unit.table.size() > 2;
        if (unit.kind == "conv") {
            const std::int64_t groups = unit.last_argument.empty() ? 1 : std::stoi(unit.last_argument);
            const std::int64_t gathered = size / unit.columns * unit.taps * source[0];
            effort += gathered * (20 + (4 * unit.columns / groups));
        } else if (unit.kind == "dense" || unit.kind == "matmul") {
            effort += source.back() * (unit.kind == "dense" && !in_int8 ? (2 * size) + 8 : 12 * size);
        } else if (is_recurrent) {
            effort +=
                (size * 400) + (unit.output[0] * (source.back() + unit.output.back()) * ((2 * unit.columns) + 12));
        } else {
            effort += 12 * std::max(size * unit.taps, unit.sources.empty() ? 0 : size_of(source));
        }
        effort += 60 + ((unit.sources.empty() ? 8 : 40) * size);
    }
    return effort;
}

std::string checks_text(const imported_network& net, const std::string& name, notes& remarks) {
    const samples& rows = net.checks;
    const std::int64_t effort = net.object.effort;
    const bool in_compiler =
        effort <= most_effort_of_a_check && effort * std::ssize(rows.inputs) <= most_effort_of_checks;
    std::string text;
    // An assertion for each row, since a compiler's limits hold for each constant expression.
    for (std::size_t row = 0; row < rows.inputs.size(); ++row) {
        const std::string check =
            fmt::format("ctnn::reproduces({}{},\n    {{{}}},\n    {{{}}},\n    {})", name,
                        net.state.empty() ? "" : ".network", number_literals(rows.inputs[row], net.object.scalar),
                        number_literals(rows.outputs[row], net.object.scalar), io::number_literal(rows.tolerance));
        text +=
            fmt::format(fmt::runtime(in_compiler ? "\nstatic_assert({0}, \"{1}\");\n"
                                                 : "    if (!{0}) {{\n        return std::puts(\"{1}\"), 1;\n    }}\n"),
                        check, fmt::format("{} does not reproduce row {} of the outputs", name, row + 1));
    }
    if (in_compiler || rows.inputs.empty()) {
        return text;
    }
    remarks.emplace_back(
        "the rows are too much work for the compiler, so they are checked when the header is built as a "
        "program, with -x c++ -DCTNN_CHECK_ROWS, and run; ctnn_import() does that");
    return fmt::format("\n// With this macro the header is a program that checks the network's outputs.\n"
                       "#ifdef CTNN_CHECK_ROWS\n#include <cstdio>\n\nint main() {{\n{}}}\n#endif\n",
                       text);
}

} // namespace ctnn::importer::onnx
