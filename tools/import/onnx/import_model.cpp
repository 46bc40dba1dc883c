#include "import_model.hpp"

#include "class_labels.hpp"
#include "fuse.hpp"
#include "interface.hpp"
#include "limits.hpp"
#include "network_text.hpp"
#include "recognize.hpp"

namespace ctnn::importer::onnx {
namespace {

scalar_type precision_of(const model& source, bool ignores_precision, faults& found) {
    bool has_float = false;
    bool has_double = false;
    for (const declared_input& input : source.inputs) {
        (input.type == element::float32 ? has_float : has_double) = true;
    }
    if (has_float && has_double && !ignores_precision) {
        found.add("inputs of both float and double are not supported; pass --double to compute in double throughout");
    }
    return has_float ? scalar_type::float32 : scalar_type::float64;
}

} // namespace

made_header import_model(const request& job, notes& remarks) {
    faults found;
    const model source = read_model(job.input, found);
    if (source.main.inputs.empty()) {
        found.add("the model has no inputs");
    }
    const bool wants_double = job.scalar == scalar_type::float64;
    const scalar_type original = precision_of(source, wants_double, found);
    draft net(wants_double ? job.scalar : original, most_folded(source.stored_numbers));
    net.ignores_precision = wants_double;

    const std::vector<port> inputs = input_ports(source, job.onnx, found, remarks);
    const translation done = translate(source, split_input(source, inputs, net), net, found);
    found.refuse_if_any();
    const joined_output output = join_outputs(source, done, net, remarks);
    const std::vector<state_pair> state = pair_state(inputs, output.ports, job.onnx);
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
