#include "unrolled_state.hpp"

namespace ctnn::importer::onnx {

std::vector<std::string> add_state_ports(model& source, options& given, const std::vector<value>& states) {
    std::vector<std::string> names;
    for (const value& state : states) {
        const std::string& name = names.emplace_back(fmt::format("state of cell {}", names.size() + 1));
        source.inputs.push_back({name, source.inputs[0].type, {{state.size(), ""}}});
        source.added_outputs.push_back("next " + name);
        given.state.push_back(fmt::format("{0}=next {0}", name));
    }
    return names;
}

} // namespace ctnn::importer::onnx
