#include "import_model.hpp"

#include "class_labels.hpp"
#include "fuse.hpp"
#include "interface.hpp"
#include "limits.hpp"
#include "network_text.hpp"
#include "recognize.hpp"
#include "switches.hpp"

#include <exception>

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

translated_model translated(const model& source, const options& given, draft net, faults found, notes& remarks) {
    sized_inputs inputs = size_inputs(source, given, found, remarks);
    const named_values parts = split_input(source, inputs, net);
    translation done = translate(source, parts, net, found);
    found.refuse_if_any();
    return {std::move(net), std::move(inputs.ports), std::move(done)};
}

// An open time axis gets the first length that is long enough for the model's windows.
translated_model at_some_length(const model& source, const options& given, const draft& blank, const faults& found,
                                notes& remarks) {
    const std::optional<std::string> axis = open_time_axis(source, given);
    if (!axis) {
        return translated(source, given, blank, found, remarks);
    }
    std::exception_ptr first_refusal;
    for (const int length : {64, 512, 4096, 32768}) {
        options sized = given;
        sized.dimensions.push_back(fmt::format("{}={}", *axis, length));
        notes further;
        try {
            translated_model whole = translated(source, sized, blank, found, further);
            remarks.insert(remarks.end(), further.begin(), further.end());
            remarks.push_back(fmt::format("the axis {} is given the length {}, which does not matter to a stream; "
                                          "--dim sets another",
                                          excerpt(*axis), length));
            return whole;
        } catch (const refusal&) {
            first_refusal = first_refusal ? first_refusal : std::current_exception();
        }
    }
    std::rethrow_exception(first_refusal);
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

    auto [net, inputs, done] = at_some_length(source, job.onnx, blank, found, remarks);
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
