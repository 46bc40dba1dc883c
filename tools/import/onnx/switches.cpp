#include "switches.hpp"

#include "csv/cell.hpp"
#include "lower_case.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace ctnn::importer::onnx {
namespace {

std::string excerpts(const std::vector<std::string>& names) {
    constexpr std::size_t most_shown = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), most_shown); ++i) {
        text += ' ' + excerpt(names[i]);
    }
    return names.size() > most_shown ? text + " ..." : text;
}

double number_for(const std::string& name, element type, const std::string& text) {
    const std::string word = lower_case(text);
    const std::optional<double> number =
        word == "true" || word == "false"
            ? std::optional(word == "true" ? 1.0 : 0.0)
            : csv::to_number(text, '.', type == element::float32 ? scalar_type::float32 : scalar_type::float64);
    if (!number || !can_hold(type, *number)) {
        throw refusal("--fix: the input {} cannot be {}, since it takes {}", excerpt(name), excerpt(text),
                      is_floating(type)        ? "finite numbers"
                      : type == element::truth ? "true or false"
                                               : "whole numbers within the range of its type");
    }
    return *number;
}

std::vector<double> numbers_for(const std::string& name, element type, const std::string& text) {
    std::vector<double> list;
    std::istringstream cells(text + ',');
    for (std::string cell; std::getline(cells, cell, ',');) {
        list.push_back(number_for(name, type, cell));
    }
    return list;
}

bool has_tensor(const graph& main, const std::string& name) {
    const auto has = [&](const std::vector<std::string>& names) { return std::ranges::count(names, name) != 0; };
    return !name.empty() &&
           (has(main.outputs) || std::ranges::any_of(main.nodes, [&](const node& step) { return has(step.outputs); }));
}

} // namespace

value fixed_value(const std::string& name, element type, const shape& dims, const std::vector<double>& list) {
    const auto size = static_cast<std::size_t>(size_of(dims));
    if (list.size() != 1 && list.size() != size) {
        throw refusal("--fix gives {} numbers for the input {}, which is {}", list.size(), excerpt(name), shown(dims));
    }
    return {.type = type, .dims = dims, .data = shared(list.size() == size ? list : std::vector(size, list[0]))};
}

void fix_inputs(model& source, const options& given) {
    std::set<std::string> fixed;
    for (const std::string& setting : given.fixed) {
        const std::size_t sign = setting.rfind('=');
        if (sign == std::string::npos) {
            throw refusal("--fix {} is not INPUT=VALUE", excerpt(setting));
        }
        const std::string name = setting.substr(0, sign);
        const std::string text = setting.substr(sign + 1);
        if (!fixed.insert(name).second) {
            throw refusal("--fix names the input {} twice", excerpt(name));
        }
        if (const auto input = std::ranges::find(source.inputs, name, &declared_input::name);
            input != source.inputs.end()) {
            input->fixed = numbers_for(name, input->type, text);
        } else if (source.inputs_with_defaults.contains(name)) {
            if (std::optional<value>& weight = source.main.weights.at(name)) {
                weight = fixed_value(name, weight->type, weight->dims, numbers_for(name, weight->type, text));
            }
        } else if (std::ranges::count(source.main.inputs, name) == 0) { // Otherwise it has been refused.
            throw refusal("--fix: {} is not an input; those are{}", excerpt(name), excerpts(source.main.inputs));
        }
    }
    const auto is_fixed = [&](const std::string& name) { return fixed.contains(name); };
    if (!fixed.empty() && std::ranges::all_of(source.main.inputs, is_fixed)) {
        throw refusal("--fix leaves the network no input");
    }
}

void drop_needless_nodes(graph& main) {
    std::set<std::string> needed(main.outputs.begin(), main.outputs.end());
    std::vector<node> kept;
    for (auto step = main.nodes.rbegin(); step != main.nodes.rend(); ++step) {
        if (std::ranges::any_of(step->outputs,
                                [&](const auto& name) { return !name.empty() && needed.contains(name); })) {
            needed.insert(step->inputs.begin(), step->inputs.end());
            needed.insert(step->read_by_bodies.begin(), step->read_by_bodies.end());
            kept.push_back(std::move(*step));
        }
    }
    std::ranges::reverse(kept);
    main.nodes = std::move(kept);
}

void choose_outputs(model& source, const options& given) {
    if (given.chosen.empty()) {
        return;
    }
    std::vector<std::string> outputs;
    for (const std::string& name : given.chosen) {
        if (!has_tensor(source.main, name)) {
            throw refusal("--output: the model computes no tensor {}; its outputs are{}", excerpt(name),
                          excerpts(source.main.outputs));
        }
        if (std::ranges::count(outputs, name) != 0) {
            throw refusal("--output names {} twice", excerpt(name));
        }
        outputs.push_back(name);
    }
    for (const std::string& setting : given.state) {
        const std::string next = setting.substr(setting.find('=') + 1);
        if (has_tensor(source.main, next) && std::ranges::count(outputs, next) == 0) {
            outputs.push_back(next);
        }
    }
    source.main.outputs = outputs;
    source.chosen_outputs = {given.chosen.begin(), given.chosen.end()};
    drop_needless_nodes(source.main);
}

} // namespace ctnn::importer::onnx
