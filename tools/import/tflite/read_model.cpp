#include "read_model.hpp"

#include "files.hpp"
#include "lower_case.hpp"
#include "onnx/limits.hpp"
#include "onnx/stored_numbers.hpp"
#include "onnx/switches.hpp"
#include "operators/operators.hpp"
#include "settings.hpp"
#include "tensors.hpp"

#include <algorithm>
#include <utility>

namespace ctnn::importer::tflite {
namespace {

using onnx::numbers_in_bytes;

constexpr std::size_t longest_name = 200;
constexpr std::size_t most_references = 10 * onnx::most_nodes; // to tensors. Operators may share one list of them.

template <class Entry>
std::size_t length_of(const flatbuffers::Vector<Entry>* list) {
    return list == nullptr ? 0 : list->size();
}

// The verifier checks that offsets stay within the file, but not that one table's numbers name entries of another.
template <class Table>
const Table& entry_of(const flatbuffers::Vector<flatbuffers::Offset<Table>>* list, std::int64_t index,
                      const char* what) {
    if (index < 0 || std::cmp_greater_equal(index, length_of(list))) {
        throw refusal("the file is corrupt: it names {} {} of {}", what, index, length_of(list));
    }
    return *list->Get(static_cast<flatbuffers::uoffset_t>(index));
}

// By way of its bytes, since the verifier lets a list of 64-bit numbers begin at any multiple of 4.
template <class Number>
std::vector<double> numbers_of(const flatbuffers::Vector<Number>* list) {
    const std::size_t count = length_of(list);
    const char* const bytes = count == 0 ? "" : reinterpret_cast<const char*>(list->Data());
    return numbers_in_bytes<Number>({bytes, count * sizeof(Number)}, count);
}

shape dims_of(const flatbuffers::Vector<std::int32_t>* list) {
    if (length_of(list) > onnx::most_axes) {
        throw refusal("a tensor has {} axes, and the limit is {}", length_of(list), onnx::most_axes);
    }
    return list == nullptr ? shape{} : shape(list->begin(), list->end());
}

std::string text_of(const flatbuffers::String* text) {
    const std::string start =
        text == nullptr ? "" : std::string(text->c_str(), std::min<std::size_t>(text->size(), longest_name));
    return start.substr(0, start.find('\0'));
}

bool is_quantized(const stored::tensor& tensor) {
    const bool is_whole = tensor.type() != stored::number_type_FLOAT32 && tensor.type() != stored::number_type_FLOAT16;
    const auto* scales = tensor.encoding() == nullptr ? nullptr : tensor.encoding()->scales();
    return is_whole && length_of(scales) > 0 && (scales->size() > 1 || scales->Get(0) != 0);
}

element element_of(const stored::tensor& tensor) {
    if (tensor.encoding() != nullptr && tensor.encoding()->custom_kind() != 0) {
        throw refusal("custom and blockwise quantisation are not supported");
    }
    switch (tensor.type()) {
    case stored::number_type_FLOAT16:
    case stored::number_type_FLOAT32: return element::float32;
    case stored::number_type_INT8: return element::int8;
    case stored::number_type_UINT8: return element::uint8;
    case stored::number_type_INT32: return element::int32;
    case stored::number_type_INT64: return element::int64;
    case stored::number_type_BOOL: return element::truth;
    default: break;
    }
    const std::string name = lower_case(stored::EnumNamenumber_type(tensor.type()));
    throw refusal("the type {} is not supported", name.empty() ? fmt::format("number {}", int{tensor.type()}) : name);
}

// The attributes "scales" and "zeros", shaped to broadcast to the tensor.
onnx::named_values quantization_of(const stored::tensor& tensor) {
    const shape dims = dims_of(tensor.dims());
    const stored::scaling& encoding = *tensor.encoding();
    const std::int64_t count = encoding.scales()->size();
    const std::size_t axis = count == 1 || dims.size() == 1 ? 0 : axis_among(encoding.axis(), dims.size());
    if (std::cmp_not_equal(length_of(encoding.zeros()), count) || (count > 1 && count != dims[axis])) {
        throw refusal("its {} scales and {} zero points do not fit {}", count, length_of(encoding.zeros()),
                      shown(dims));
    }
    const shape along = count == 1 ? shape{} : with(shape(dims.size(), 1), axis, count);
    return {{"scales", onnx::without_nan(
                           {.type = element::float32, .dims = along, .data = shared(numbers_of(encoding.scales()))})},
            {"zeros", value{.type = element_of(tensor), .dims = along, .data = shared(numbers_of(encoding.zeros()))}}};
}

// Of a tensor that is computed.
std::optional<byte_encoding> encoding_of(const stored::tensor& tensor) {
    const element type = element_of(tensor);
    if (!is_quantized(tensor)) {
        return std::nullopt;
    }
    if ((type != element::int8 && type != element::uint8) || tensor.encoding()->scales()->size() != 1) {
        throw refusal("a computed tensor must have one scale, and be int8 or uint8");
    }
    const onnx::named_values parts = quantization_of(tensor);
    return byte_encoding{type, parts.at("scales")->at(0), parts.at("zeros")->at(0)};
}

class reader {
public:
    reader(std::string_view bytes, onnx::faults& found)
        : bytes_(bytes), file_(*stored::Getmodel(bytes.data())), found_(found) {}

    onnx::model read(notes& remarks) {
        if (file_.version() != 3) {
            throw refusal("the file has version {} of TFLite's schema, but only 3 is supported", file_.version());
        }
        result_.format = onnx::file_format::tflite;
        result_.operators = &tflite_operators();
        result_.main = *graph_numbered(0, 0);
        if (has_bytes_for_floats_) {
            remarks.emplace_back("only the weights are int8, so the network holds them as floats; TFLite also rounds "
                                 "what they multiply, and its outputs differ a little");
        }
        return std::move(result_);
    }

private:
    // One graph while it is read.
    struct progress {
        const stored::graph& stored;
        graph body{};
        std::map<std::int32_t, std::string> names{};
        declared_tensors tensors{};

        [[nodiscard]] const stored::tensor& tensor(std::int32_t index) const {
            return entry_of(stored.tensors(), index, "tensor");
        }
    };

    std::shared_ptr<const graph> graph_numbered(std::int64_t index, std::size_t depth) {
        if (const auto known = graphs_.find(index); known != graphs_.end()) {
            return known->second ? known->second : throw refusal("the file is corrupt: a graph calls itself");
        }
        if (depth > onnx::most_call_depth) {
            throw refusal("its graphs are nested deeper than the limit of {}", onnx::most_call_depth);
        }
        graphs_[index] = nullptr;
        progress so_far{entry_of(file_.graphs(), index, "graph")};
        graph& body = so_far.body;
        body.inputs = names_of(so_far, so_far.stored.inputs());
        for (std::size_t i = 0; depth == 0 && i < body.inputs.size(); ++i) {
            declare_input(so_far, so_far.stored.inputs()->Get(static_cast<flatbuffers::uoffset_t>(i)));
        }
        if (steps_ += length_of(so_far.stored.steps()); steps_ > onnx::most_nodes) {
            throw refusal("the model has more than the limit of {} operators", onnx::most_nodes);
        }
        for (std::size_t i = 0; i < length_of(so_far.stored.steps()); ++i) {
            node step = read_step(so_far, entry_of(so_far.stored.steps(), static_cast<std::int64_t>(i), "step"), depth);
            body.nodes.push_back(std::move(step));
        }
        body.outputs = names_of(so_far, so_far.stored.outputs());
        const auto is_omitted = [](const std::string& name) { return name.empty(); };
        if (std::ranges::any_of(body.inputs, is_omitted) || std::ranges::any_of(body.outputs, is_omitted) ||
            std::set(body.inputs.begin(), body.inputs.end()).size() != body.inputs.size()) {
            throw refusal("the file is corrupt: a graph's input or output is missing, or listed twice");
        }
        merge_windows(body, so_far.tensors);
        mark_bytes(body, so_far.tensors, depth == 0);
        onnx::drop_needless_nodes(body);
        return graphs_[index] = std::make_shared<const graph>(std::move(body));
    }

    std::vector<std::string> names_of(progress& so_far, const flatbuffers::Vector<std::int32_t>* indices) {
        if (references_ += length_of(indices); references_ > most_references) {
            throw refusal("the model names tensors more often than the limit of {}", most_references);
        }
        std::vector<std::string> names;
        for (const double index : numbers_of(indices)) {
            names.push_back(index == -1 ? "" : name_of(so_far, static_cast<std::int32_t>(index)));
        }
        return names;
    }

    // Reads the tensor when it is first named. Names need not differ in a file, but do here.
    std::string name_of(progress& so_far, std::int32_t index) {
        if (so_far.names.contains(index)) {
            return so_far.names.at(index);
        }
        const stored::tensor& tensor = so_far.tensor(index);
        std::string name = text_of(tensor.name());
        while (name.empty() || so_far.tensors.contains(name)) {
            name += fmt::format("#{}", index);
        }
        declared_tensor& declared = so_far.tensors[name];
        try {
            declared.dims = dims_of(tensor.dims());
            read_tensor(so_far, tensor, name);
        } catch (const refusal& fault) {
            so_far.body.weights[name] = std::nullopt;
            so_far.body.unreadable_weights[name] = {fault.what(), "tensor " + excerpt(name)};
        }
        return so_far.names[index] = name;
    }

    std::string_view bytes_of(const stored::tensor& tensor) const {
        if (tensor.buffer() == 0) {
            return {};
        }
        const stored::stretch& buffer = entry_of(file_.buffers(), tensor.buffer(), "buffer");
        if (buffer.offset() > 1) {
            if (buffer.offset() > bytes_.size() || buffer.size() > bytes_.size() - buffer.offset()) {
                throw refusal("its numbers lie beyond the end of the file, which is cut short");
            }
            return bytes_.substr(buffer.offset(), buffer.size());
        }
        const auto* list = buffer.bytes();
        return list == nullptr ? "" : std::string_view(reinterpret_cast<const char*>(list->Data()), list->size());
    }

    static std::vector<double> numbers_in(std::string_view bytes, stored::number_type type, std::size_t count) {
        switch (type) {
        case stored::number_type_FLOAT16: return numbers_in_bytes<onnx::float16>(bytes, count);
        case stored::number_type_FLOAT32: return numbers_in_bytes<float>(bytes, count);
        case stored::number_type_INT8: return numbers_in_bytes<std::int8_t>(bytes, count);
        case stored::number_type_INT32: return numbers_in_bytes<std::int32_t>(bytes, count);
        case stored::number_type_INT64: return numbers_in_bytes<std::int64_t>(bytes, count);
        default: return numbers_in_bytes<std::uint8_t>(bytes, count);
        }
    }

    // A constant becomes a weight, and if it is quantised, a node that decodes it too. State begins as zeros.
    void read_tensor(progress& so_far, const stored::tensor& tensor, const std::string& name) {
        value constant{.type = element_of(tensor), .dims = so_far.tensors.at(name).dims};
        if (tensor.sparsity() != nullptr) {
            throw refusal("sparse tensors are not supported");
        }
        const std::string_view bytes = bytes_of(tensor);
        if (bytes.empty() && !tensor.is_state() && std::ranges::count(constant.dims, 0) == 0) {
            so_far.tensors.at(name).encoding = encoding_of(tensor);
            return;
        }
        if (result_.stored_numbers + constant.size() > onnx::most_numbers) {
            throw refusal("the model stores more than the limit of {} numbers", onnx::most_numbers);
        }
        const auto count = static_cast<std::size_t>(constant.size());
        if (tensor.is_state() && constant.size() > onnx::most_computed) {
            throw refusal("its state is past the limit of {} numbers", onnx::most_computed);
        }
        constant.data = shared(tensor.is_state() ? std::vector(count, 0.0) : numbers_in(bytes, tensor.type(), count));
        result_.stored_numbers += constant.size();
        if (!is_quantized(tensor)) {
            so_far.body.weights[name] = onnx::without_nan(constant);
            return;
        }
        node decoding;
        decoding.kind = "DECODE_CONSTANT";
        decoding.name = name;
        decoding.outputs = {name};
        decoding.attributes = quantization_of(tensor);
        decoding.attributes["levels"] = constant;
        so_far.body.nodes.push_back(std::move(decoding));
    }

    void declare_input(const progress& so_far, std::int32_t index) {
        const stored::tensor& tensor = so_far.tensor(index);
        const std::string& name = so_far.names.at(index);
        if (const auto fault = so_far.body.unreadable_weights.find(name);
            fault != so_far.body.unreadable_weights.end()) {
            found_.add(fault->second.cause, fault->second.place);
            return;
        }
        const declared_tensor& declared = so_far.tensors.at(name);
        const shape open =
            length_of(tensor.open_dims()) == declared.dims.size() ? dims_of(tensor.open_dims()) : declared.dims;
        onnx::declared_input input{name, declared.encoding ? element::float32 : element_of(tensor), {}};
        for (std::size_t axis = 0; axis < open.size(); ++axis) {
            input.dims.push_back({open[axis] < 0 ? std::nullopt : std::optional(declared.dims[axis]), ""});
        }
        result_.inputs.push_back(input);
    }

    std::string kind_of(const stored::step& step) const {
        const stored::step_kind& kind = entry_of(file_.kinds(), step.kind(), "kind of operator");
        const int number = std::max<int>(kind.short_number(), kind.number());
        if (number == stored::builtin_CUSTOM) {
            return "CUSTOM " + text_of(kind.custom_name());
        }
        const std::string name = stored::EnumNamebuiltin(static_cast<stored::builtin>(number));
        return name.empty() ? fmt::format("number {}", number) : name;
    }

    node read_step(progress& so_far, const stored::step& stored, std::size_t depth) {
        node step;
        step.kind = kind_of(stored);
        step.inputs = names_of(so_far, stored.inputs());
        step.outputs = names_of(so_far, stored.outputs());
        if (step.outputs.empty()) { // It has an effect, so it may not be dropped as needless.
            found_.add(fmt::format("the operator {:?} is not supported", step.kind));
        }
        step.name = step.outputs.empty() ? "" : step.outputs[0];
        try {
            step.attributes = attributes_of(stored);
            check_tensors(so_far, stored, step);
        } catch (const refusal& fault) {
            step.unreadable_attributes.push_back(
                {fmt::format("{}: {}", step.kind, fault.what()), "node " + excerpt(step.name)});
        }
        for (const char* const name : {"first_graph", "second_graph"}) {
            if (step.attributes.contains(name)) {
                step.bodies[name] =
                    graph_numbered(static_cast<std::int64_t>(step.attributes.at(name)->at(0)), depth + 1);
            }
        }
        return step;
    }

    // Settles what depends on the types of a node's tensors, which operators do not see.
    void check_tensors(const progress& so_far, const stored::step& stored, node& step) {
        for (const std::string& name : step.outputs) {
            if (so_far.body.unreadable_weights.contains(name)) {
                throw refusal("{}", so_far.body.unreadable_weights.at(name).cause);
            }
        }
        if (step.name.empty()) {
            return;
        }
        const stored::tensor& output = so_far.tensor(stored.outputs()->Get(0));
        if (step.kind == "CAST") {
            step.attributes["like"] = value{.type = element_of(output), .data = shared({0})};
        }
        const bool gives_bytes = so_far.tensors.at(step.name).encoding.has_value();
        for (flatbuffers::uoffset_t i = 0; i < step.inputs.size(); ++i) {
            if (step.inputs[i].empty()) {
                continue;
            }
            const auto& encoding = so_far.tensors.at(step.inputs[i]).encoding;
            const auto differs = [&](const std::string& name) {
                return !name.empty() && so_far.tensors.at(name).encoding != encoding;
            };
            if (encoding &&
                (step.kind == "CAST" || (keeps_encoding(step.kind) && std::ranges::any_of(step.outputs, differs)))) {
                throw refusal("its output has another scale or zero point than its input");
            }
            const bool is_stored_in_bytes = !encoding && is_quantized(so_far.tensor(stored.inputs()->Get(i)));
            has_bytes_for_floats_ |= is_stored_in_bytes && !gives_bytes && step.kind != "DEQUANTIZE";
        }
    }

    std::string_view bytes_;
    const stored::model& file_;
    onnx::faults& found_;
    onnx::model result_;
    std::map<std::int64_t, std::shared_ptr<const graph>> graphs_; // null while it is being read
    std::size_t steps_ = 0;
    std::size_t references_ = 0;
    bool has_bytes_for_floats_ = false;
};

} // namespace

onnx::model read_model(const std::filesystem::path& file, onnx::faults& found, notes& remarks) {
    const std::string bytes = read_file(file, onnx::most_mebibytes);
    if (bytes.empty()) {
        throw refusal("the file is empty");
    }
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (bytes.size() < 16 || !stored::VerifymodelBuffer(verifier)) {
        throw refusal("the file is cut short, corrupt or not a TensorFlow Lite model");
    }
    return reader(bytes, found).read(remarks);
}

} // namespace ctnn::importer::tflite
