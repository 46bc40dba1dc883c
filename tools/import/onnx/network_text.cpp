#include "network_text.hpp"

#include "checks_text.hpp"
#include "limits.hpp"
#include "spelling.hpp"

#include <ctnn/io/table_text.hpp>

#include <algorithm>
#include <set>
#include <tuple>

namespace ctnn::importer::onnx {
namespace {

// For each layer, the first that has the same table. Ones and zeros are how layers start out, and no sign of sharing.
std::vector<std::size_t> table_owners(const std::vector<layer>& layers) {
    std::map<std::tuple<std::string, std::vector<numbers>, std::int64_t, bool>, std::size_t> first_with;
    std::vector<std::size_t> owners;
    for (const layer& unit : layers) {
        const bool is_fresh = std::ranges::all_of(
            unit.table, [](const numbers& data) { return all_equal(data, 0) || all_equal(data, 1); });
        owners.push_back(is_fresh
                             ? owners.size()
                             : first_with.try_emplace({unit.kind, unit.table, unit.columns, unit.frozen}, owners.size())
                                   .first->second);
    }
    return owners;
}

template <class T>
std::string tables_text(const std::vector<layer>& layers) {
    const std::vector<std::size_t> owners = table_owners(layers);
    std::vector<std::pair<std::size_t, std::vector<T>>> tables;
    std::size_t parameters = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (owners[i] == i && !layers[i].table.empty()) {
            std::vector<T>& table = tables.emplace_back(i, std::vector<T>{}).second;
            for (const numbers& data : layers[i].table) {
                table.insert(table.end(), data->begin(), data->end());
            }
            if (parameters += table.size(); parameters > most_numbers) {
                throw refusal("the network has more than the limit of {} parameters", most_numbers);
            }
        }
    }
    std::string text = "    ctnn::stored_tables{},\n";
    for (const auto& [i, table] : tables) {
        text += fmt::format("    // Layer {}: {}\n", i, layers[i].kind);
        io::append_table<T>(text, table, static_cast<std::size_t>(layers[i].columns));
    }
    return text;
}

// A name in a comment is a literal too, so that it cannot end the line or continue it.
std::string ports_text(const std::string& heading, const std::vector<port>& ports) {
    std::string text;
    for (const port& part : ports) {
        text += fmt::format("// {} {} to {}: {} {}\n", heading, part.first, part.first + size_of(part.dims) - 1,
                            string_literal(part.name), shown(part.dims));
    }
    return text;
}

std::string labels_text(const value& labels, const std::string& name) {
    std::string text = fmt::format("\ninline constexpr std::array<{}, {}> {}_labels{{",
                                   labels.texts ? "const char*" : "std::int64_t", labels.size(), name);
    for (std::int64_t i = 0; i < labels.size(); ++i) {
        text += i == 0 ? "" : ", ";
        text += labels.texts ? string_literal((*labels.texts)[static_cast<std::size_t>(i)])
                             : fmt::format("{:.0f}", labels.at(i));
    }
    return text + "};\n";
}

} // namespace

std::string topology_text(const std::vector<layer>& layers, scalar_type scalar) {
    const std::vector<std::size_t> owners = table_owners(layers);
    std::set<std::size_t> named;
    const auto name_of = [&](std::size_t i) {
        named.insert(i);
        const std::string& kind = layers[i].kind;
        return i == 0 ? "\"input\"" : fmt::format("\"{}{}{}\"", kind, kind.ends_with('_') ? "" : "_", i);
    };
    std::string text;
    // From the end, so that a layer's readers have asked for its name by the time it is spelt.
    for (std::size_t i = layers.size(); i-- > 0;) {
        const layer& unit = layers[i];
        std::vector<std::string> others;
        for (std::size_t k = 1; k < unit.sources.size(); ++k) {
            others.push_back(name_of(unit.sources[k]));
        }
        std::string type = unit.starts_from_source
                               ? fmt::format("ctnn::starting_from<{}, {}>", others[0], spelt(unit, scalar))
                               : spelt(unit, scalar, others);
        if (owners[i] != i) {
            type = fmt::format("ctnn::tied<{}, {}>", name_of(owners[i]), type);
        } else if (unit.frozen) {
            type = fmt::format("ctnn::frozen<{}>", type);
        }
        if (!unit.sources.empty() && unit.sources[0] != i - 1) {
            type = fmt::format("ctnn::from<{}, {}>", name_of(unit.sources[0]), type);
        }
        if (i > 0 && named.contains(i)) {
            type = fmt::format("ctnn::named<{}, {}>", name_of(i), type);
        }
        text.insert(0, ",\n    " + type);
    }
    return fmt::format("ctnn::basic_network<\n    {}{}>", keyword_for(scalar), text);
}

definition float_definition(const std::vector<layer>& layers, scalar_type scalar) {
    return {.type = topology_text(layers, scalar),
            .arguments = scalar == scalar_type::float32 ? tables_text<float>(layers) : tables_text<double>(layers),
            .legend = "Each table has a line for each input of its layer, then the biases.",
            .scalar = scalar,
            .effort = call_effort(layers, false)};
}

std::string network_text(const imported_network& net, const std::string& name, notes& remarks) {
    std::string type = net.object.type;
    std::string arguments = net.object.arguments;
    if (!net.state.empty()) {
        for (const auto& [input, output] : net.state) {
            type += fmt::format(",\n    ctnn::carried{{.input = {}, .output = {}, .size = {}}}", input.first,
                                output.first, size_of(input.dims));
        }
        type = fmt::format("ctnn::feedback<{}>", type);
        arguments = fmt::format("  {{\n{}  }}\n", arguments);
    }
    return fmt::format("// A network imported by ctnn-import. {}\n"
                       "{}{}#pragma once\n\n#include <ctnn/imported.hpp>\n\ninline constexpr {}\n{}{{\n{}}};\n{}{}",
                       net.object.legend, ports_text("Inputs", net.inputs), ports_text("Outputs", net.outputs), type,
                       name, arguments, net.labels ? labels_text(*net.labels, name) : "",
                       checks_text(net, name, remarks));
}

} // namespace ctnn::importer::onnx
