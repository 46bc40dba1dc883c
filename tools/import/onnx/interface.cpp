#include "interface.hpp"

#include "lower_case.hpp"
#include "masks.hpp"
#include "movement.hpp"
#include "operators/integers.hpp"
#include "switches.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace ctnn::importer::onnx {
namespace {

std::map<std::string, std::int64_t> lengths_in(const options& given) {
    std::map<std::string, std::int64_t> lengths;
    for (const std::string& setting : given.dimensions) {
        const std::size_t sign = setting.rfind('=');
        const char* const end = setting.data() + setting.size();
        std::int64_t length = 0;
        if (sign == std::string::npos || std::from_chars(setting.data() + sign + 1, end, length).ptr != end ||
            length < 1) {
            throw refusal("--dim {} is not NAME=LENGTH with a length of 1 or more", excerpt(setting));
        }
        lengths[setting.substr(0, sign)] = length;
    }
    return lengths;
}

// What --dim calls a dynamic axis: its name in the model, or else INPUT:AXIS.
std::string name_of_axis(const declared_input& input, std::size_t axis) {
    return input.dims[axis].name.empty() ? fmt::format("{}:{}", input.name, axis) : input.dims[axis].name;
}

bool says_batch(const std::string& name) { return lower_case(name).find("batch") != std::string::npos; }

// The dynamic axes that are called the batch. An input that has none has its batch first.
std::set<std::string> batch_axes(const model& source) {
    std::set<std::string> batch;
    for (const declared_input& input : source.inputs) {
        const auto is_batch = [&](const dimension& dim) {
            return !dim.length && (says_batch(dim.name) || batch.contains(dim.name));
        };
        if (const auto named = std::ranges::find_if(input.dims, is_batch); named != input.dims.end()) {
            batch.insert(named->name);
        } else if (!input.dims.empty() && !input.dims[0].length) {
            batch.insert(name_of_axis(input, 0));
        }
    }
    return batch;
}

port port_named(const std::vector<port>& ports, const std::string& name, const std::string& side) {
    std::string known;
    for (const port& candidate : ports) {
        if (candidate.name == name) {
            return candidate;
        }
        known += ' ' + excerpt(candidate.name);
    }
    throw refusal("--state: {} is not an {}; those are{}", excerpt(name), side, known);
}

bool is_state(const port& output, const std::vector<state_pair>& pairs) {
    return std::ranges::any_of(pairs, [&](const state_pair& pair) { return pair.output.first == output.first; });
}

} // namespace

sized_inputs size_inputs(const model& source, const options& given, faults& found, notes& remarks) {
    const auto lengths = lengths_in(given);
    const auto batch = batch_axes(source);
    std::set<std::string> dynamic;
    sized_inputs sized;
    auto& [ports, fixed] = sized;
    for (const declared_input& input : source.inputs) {
        shape dims;
        for (std::size_t axis = 0; axis < input.dims.size(); ++axis) {
            const std::string name = name_of_axis(input, axis);
            if (input.dims[axis].length) {
                dims.push_back(*input.dims[axis].length);
                continue;
            }
            const bool is_new = dynamic.insert(name).second;
            if (lengths.contains(name)) {
                dims.push_back(lengths.at(name));
            } else if (batch.contains(name)) {
                dims.push_back(1);
                if (is_new && !input.dims[axis].name.empty() && !says_batch(name)) {
                    remarks.push_back(fmt::format("the axis {} is taken as the batch, of length 1; --dim sets another",
                                                  excerpt(name)));
                }
            } else {
                found.add(
                    fmt::format("its axis {} has no fixed length; pass --dim {}", axis, excerpt(name + "=LENGTH")),
                    "input " + excerpt(input.name));
            }
        }
        if (dims.size() == input.dims.size() && input.fixed) {
            fixed[input.name] = fixed_value(input.name, input.type, dims, *input.fixed);
        } else if (dims.size() == input.dims.size()) {
            if (size_of(dims) == 0) {
                throw refusal("the input {} is empty", excerpt(input.name));
            }
            ports.push_back({input.name, dims, total_size(ports)});
        }
    }
    for (const auto& [name, length] : lengths) {
        if (!dynamic.contains(name)) {
            found.add(fmt::format("--dim: no input has a dynamic axis {}", excerpt(name)));
        }
    }
    return sized;
}

std::optional<std::string> open_time_axis(const model& source, const options& given) {
    const auto lengths = lengths_in(given);
    const auto batch = batch_axes(source);
    std::set<std::string> open;
    for (const declared_input& input : source.inputs) {
        for (std::size_t axis = 0; axis < input.dims.size(); ++axis) {
            const std::string name = name_of_axis(input, axis);
            if (!input.dims[axis].length && !lengths.contains(name) && !batch.contains(name)) {
                open.insert(name);
            }
        }
    }
    const auto remembers = [](const graph& body) {
        return std::ranges::any_of(body.nodes, [](const node& step) {
            return step.kind == "Conv" || step.kind == "RNN" || step.kind == "GRU" || step.kind == "LSTM";
        });
    };
    const bool may_stream = remembers(source.main) || std::ranges::any_of(source.functions, [&](const auto& function) {
                                return remembers(function.second);
                            });
    // With --state, the length is that of each call, which only the user knows.
    return open.size() == 1 && may_stream && given.state.empty() ? std::optional(*open.begin()) : std::nullopt;
}

named_values split_input(const model& source, const sized_inputs& sized, draft& net) {
    const std::vector<port>& inputs = sized.ports;
    const std::int64_t size = std::max<std::int64_t>(total_size(inputs), 1);
    const shape dims = inputs.size() == 1 ? squeezed(inputs[0].dims) : shape{size};
    const value whole = net.computed({.kind = "input", .output = dims}, {size});
    named_values parts = sized.fixed;
    for (const port& input : inputs) {
        value part = reshaped(sliced(net, whole, 0, input.first, size_of(input.dims)), input.dims);
        if (const element type = std::ranges::find(source.inputs, input.name, &declared_input::name)->type;
            !is_floating(type)) {
            part.type = type;
            part.bound = std::min(largest_integer_size(type), net.exact_integers() / 2); // Half leaves room for a sum.
        }
        parts[input.name] = part;
    }
    for (const std::string& name : source.main.inputs) {
        parts.try_emplace(name); // It was refused.
    }
    return parts;
}

joined_output join_outputs(const model& source, const translation& done, draft& net, notes& remarks) {
    std::vector<port> ports;
    std::vector<value> parts;
    const bool has_floats =
        std::ranges::any_of(done.outputs, [](const auto& output) { return is_floating(output.value().type); });
    for (std::size_t i = 0; i < done.outputs.size(); ++i) {
        const std::string& name = source.main.outputs[i];
        const value& output = done.outputs[i].value();
        if (source.floating_outputs.contains(name) && !is_floating(output.type)) {
            throw refusal("the output {} is declared as floating-point, but is not", excerpt(name));
        }
        if (!source.chosen_outputs.contains(name) &&
            (has_floats ? !is_floating(output.type) : output.type == element::text)) {
            remarks.push_back(
                fmt::format("the output {} is not floating-point, so the network leaves it out", excerpt(name)));
        } else if (output.layer || output.data) {
            net.check_holds_exactly(output);
            check_is_not_rounded(output);
            ports.push_back({name, output.dims, total_size(ports)});
            parts.push_back(reshaped(output, {output.size()}));
            parts.back().type = is_floating(output.type) ? output.type : net.floating();
        } else {
            throw refusal("the output {} is computed by way of integers or labels that are not supported",
                          excerpt(name));
        }
    }
    if (total_size(ports) == 0) {
        throw refusal("the model gives no numbers, and outputs of other types are not supported");
    }
    const std::size_t last = net.layer_of(joined(net, parts, 0));
    refuse_stand_ins(net.layers[last]);
    return {ports, parts, last};
}

std::vector<state_pair> pair_state(const std::vector<port>& inputs, const std::vector<port>& outputs,
                                   const options& given) {
    std::vector<state_pair> pairs;
    std::set<std::string> paired;
    for (const std::string& setting : given.state) {
        const std::size_t sign = setting.find('=');
        if (sign == std::string::npos) {
            throw refusal("--state {} is not INPUT=OUTPUT", excerpt(setting));
        }
        const port input = port_named(inputs, setting.substr(0, sign), "input");
        const port output = port_named(outputs, setting.substr(sign + 1), "output");
        if (squeezed(input.dims) != squeezed(output.dims)) {
            throw refusal("--state {}: the input is {}, but the output is {}", excerpt(setting), shown(input.dims),
                          shown(output.dims));
        }
        if (!paired.insert(input.name).second) {
            throw refusal("--state names the input {} twice", excerpt(input.name));
        }
        pairs.push_back({input, output});
    }
    if (pairs.size() == inputs.size() ||
        std::ranges::all_of(outputs, [&](const port& output) { return is_state(output, pairs); })) {
        throw refusal("--state leaves the stream no input or no output of its own");
    }
    return pairs;
}

std::vector<value> without_state(const joined_output& output, const std::vector<state_pair>& state) {
    std::vector<value> seen;
    for (std::size_t i = 0; i < output.ports.size(); ++i) {
        if (!is_state(output.ports[i], state)) {
            seen.push_back(output.parts[i]);
        }
    }
    return seen;
}

} // namespace ctnn::importer::onnx
