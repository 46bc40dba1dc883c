#include "import_model.hpp"

#include "class_labels.hpp"
#include "fuse.hpp"
#include "interface.hpp"
#include "limits.hpp"
#include "network_text.hpp"
#include "recognize.hpp"
#include "switches.hpp"

namespace ctnn::importer::onnx {
namespace {

scalar_type precision_of(const model& source, bool ignores_precision, faults& found) {
    bool has_float = false;
    bool has_double = false;
    for (const declared_input& input : source.inputs) {
        has_float |= input.type == element::float32;
        has_double |= input.type == element::float64;
    }
    if (has_float && has_double && !ignores_precision) {
        found.add("inputs of both float and double are not supported; pass --double to compute in double throughout");
    }
    return has_double && !has_float ? scalar_type::float64 : scalar_type::float32;
}

struct translated_model {
    draft net;
    std::vector<port> inputs;
    translation done;
};

translated_model translated(const model& source, const options& given, draft net,
                            const std::vector<std::string>& state_inputs, faults& found, notes& remarks) {
    sized_inputs inputs = size_inputs(source, given, found, remarks);
    const named_values parts = split_input(source, inputs, net);
    unrolled_state unrolled{.may_stream = may_have_open_sequence(source)};
    for (const std::string& name : state_inputs) {
        unrolled.before.push_back(parts.at(name).value());
    }
    translation done = translate(source, parts, unrolled, net, found);
    found.refuse_if_any();
    return {std::move(net), std::move(inputs.ports), std::move(done)};
}

} // namespace

made_header import_model(const request& job, notes& remarks) {
    faults found;
    model source = read_model(job.input, found);
    if (source.main.inputs.empty()) {
        found.add("the model has no inputs");
    }
    fix_inputs(source, job.onnx);
    choose_outputs(source, job.onnx);
    const bool wants_double = job.scalar == scalar_type::float64;
    const scalar_type original = precision_of(source, wants_double, found);
    draft blank(wants_double ? job.scalar : original, most_folded(source.stored_numbers));
    blank.ignores_precision = wants_double;

    options given = job.onnx;
    translated_model whole = translated(source, given, blank, {}, found, remarks);
    // The input is the first layer, so state that comes to light in translating takes a second pass.
    if (!whole.done.unrolled_states.empty()) {
        const std::vector<std::string> state_inputs = add_state_ports(source, given, whole.done.unrolled_states);
        notes repeated;
        whole = translated(source, given, blank, state_inputs, found, repeated);
        remarks.emplace_back("a recurrent cell is unrolled for one step, so a ctnn::stream must carry its state; for "
                             "whole sequences, give --dim their length");
    }
    auto& [net, inputs, done] = whole;
    const joined_output output = join_outputs(source, done, net, remarks);
    const std::vector<state_pair> state = pair_state(inputs, output.ports, given);
    const std::optional<value> labels = labels_for(without_state(output, state), done.labels, net, remarks);
    recognize_functions(net);

    made_header header{
        network_text({.scalar = net.scalar,
                      .layers = fused_layers(net, output.layer),
                      .inputs = inputs,
                      .outputs = output.ports,
                      .state = state,
                      .labels = labels,
                      .checks = read_samples(job.onnx, total_size(inputs), total_size(output.ports), original)},
                     job.name),
        {source.external_files.begin(), source.external_files.end()}};
    if (!job.onnx.inputs.empty()) {
        header.further_sources.insert(header.further_sources.end(), {job.onnx.inputs, job.onnx.outputs});
    }
    return header;
}

} // namespace ctnn::importer::onnx
