#include "import_model.hpp"

#include "class_labels.hpp"
#include "fuse.hpp"
#include "int8/finish.hpp"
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

definition int8_definition(const translated_model& whole, const joined_output& output, const options& given,
                           file_format format, notes& remarks) {
    if (!given.state.empty()) {
        throw int8::no_int8_form("--state carries only floats");
    }
    return definition_of(tidied(int8::lowered(whole.net, whole.inputs, output.parts, format, remarks)));
}

// A softmax, and ONNX's operators, round in ways of their own.
double usual_tolerance(const definition& object, file_format format, scalar_type original) {
    const bool is_exact = format == file_format::tflite && object.type.find("softmax") == std::string::npos;
    return (original == scalar_type::float32 ? 1e-4 : 1e-12) + (is_exact ? 0 : object.one_level);
}

void write_text(made_header& header, const model& source, const faults& found, const request& job, bool may_be_int8,
                notes& remarks) {
    const bool wants_double = job.scalar == scalar_type::float64;
    faults all = found;
    const scalar_type original = precision_of(source, wants_double, all);
    draft blank(wants_double ? job.scalar : original, most_folded(source.stored_numbers));
    blank.ignores_precision = wants_double;
    blank.marks_bytes = may_be_int8 && blank.scalar == scalar_type::float32;

    translated_model whole = at_some_length(source, job.onnx, blank, all, remarks);
    auto& [net, inputs, done] = whole;
    const joined_output output = join_outputs(source, done, net, remarks);
    const std::vector<state_pair> state = pair_state(inputs, output.ports, job.onnx);
    const std::optional<value> labels = labels_for(without_state(output, state), done.labels, net, remarks);
    recognize_functions(net);

    const definition object = int8::is_quantized(net, output.layer)
                                  ? int8_definition(whole, output, job.onnx, source.format, remarks)
                                  : float_definition(fused_layers(net, output.layer), net.scalar);
    header.ends = {.scalar = object.scalar,
                   .input_size = total_size(inputs),
                   .output_size = total_size(output.ports),
                   .has_state = !state.empty(),
                   .input_parts = object.input_parts,
                   .output_parts = object.output_parts};
    for (const state_pair& carried : state) {
        header.ends.input_size -= size_of(carried.input.dims);
        header.ends.output_size -= size_of(carried.output.dims);
    }
    header.text = network_text({.object = object,
                                .inputs = inputs,
                                .outputs = output.ports,
                                .state = state,
                                .labels = labels,
                                .checks = read_samples(job.onnx, total_size(inputs), total_size(output.ports), original,
                                                       usual_tolerance(object, source.format, original))},
                               job.name, remarks);
}

} // namespace

made_header import_model(const request& job, notes& remarks) {
    faults found;
    return header_for(read_model(job.input, found), found, job, remarks);
}

made_header header_for(model source, faults& found, const request& job, notes& remarks) {
    if (source.main.inputs.empty()) {
        found.add("the model has no inputs");
    }
    fix_inputs(source, job.onnx);
    choose_outputs(source, job.onnx);
    if (source.computes_in_half) {
        remarks.emplace_back("the model computes in 16-bit floats, and the network in float, so it rounds less");
    }
    made_header header{"", {source.external_files.begin(), source.external_files.end()}};
    try {
        notes all = remarks;
        write_text(header, source, found, job, !job.onnx.stays_float, all);
        remarks = all;
    } catch (const int8::no_int8_form& cause) {
        // ONNX defines its quantised models by floating point, but a TFLite model's bytes would change.
        if (source.format == file_format::tflite) {
            throw refusal("the model cannot stay in int8: {}; pass --float to compute it in float", cause.what());
        }
        remarks.push_back(
            fmt::format("the network computes in float, and rounds where the model does, since {}", cause.what()));
        write_text(header, source, found, job, false, remarks);
    }
    if (!job.onnx.inputs.empty()) {
        header.further_sources.insert(header.further_sources.end(), {job.onnx.inputs, job.onnx.outputs});
    }
    return header;
}

} // namespace ctnn::importer::onnx
