#include "external_data.hpp"
#include "files.hpp"
#include "limits.hpp"
#include "lower_case.hpp"
#include "model.hpp"
#include "operators/operators.hpp"
#include "stored_numbers.hpp"

#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace ctnn::importer::onnx {
namespace {

using ::onnx::AttributeProto;
using ::onnx::TensorProto;

// Fields that are newer than the schema of some systems go by number.
constexpr int node_overload = 8;
constexpr int function_attribute_defaults = 11;
constexpr int function_overload = 13;

std::vector<std::string> fields_numbered(const google::protobuf::Message& message, int number) {
    google::protobuf::UnknownFieldSet fields;
    if (!fields.ParseFromString(message.SerializeAsString())) {
        return {};
    }
    std::vector<std::string> found;
    for (int i = 0; i < fields.field_count(); ++i) {
        const auto& field = fields.field(i);
        if (field.number() == number && field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) {
            found.emplace_back(field.length_delimited());
        }
    }
    return found;
}

std::string type_name(std::int64_t data_type) {
    if (!std::in_range<int>(data_type) || !TensorProto::DataType_IsValid(static_cast<int>(data_type))) {
        return fmt::format("number {}", data_type);
    }
    return lower_case(TensorProto::DataType_Name(static_cast<TensorProto::DataType>(data_type)));
}

bool is_half(std::int64_t data_type) { return data_type == TensorProto::FLOAT16 || data_type == TensorProto::BFLOAT16; }

bool is_own_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

std::string full_name(const std::string& domain, const std::string& name, const std::vector<std::string>& overload) {
    return (is_own_domain(domain) ? "" : domain + '.') + name +
           (overload.empty() || overload.back().empty() ? "" : ':' + overload.back());
}

// Of several versions of one domain, ONNX's text takes the highest and ONNX Runtime the last.
std::int64_t own_opset(const auto& imports, std::int64_t otherwise) {
    integers versions;
    for (const auto& entry : imports) {
        if (is_own_domain(entry.domain())) {
            versions.push_back(entry.version());
        }
    }
    if (versions.empty()) {
        return otherwise;
    }
    if (versions.back() != std::ranges::max(versions)) {
        throw refusal("the model imports the opsets {}, and runtimes disagree on which counts; keep one",
                      shown(versions));
    }
    return versions.back();
}

template <class List>
std::vector<double> as_doubles(const List& list) {
    return {list.begin(), list.end()};
}

template <class List>
value list_of(element type, const List& list) {
    return {.type = type, .dims = {std::ssize(list)}, .data = shared(as_doubles(list))};
}

class reader {
public:
    reader(const std::filesystem::path& file, faults& found) : file_(file), found_(found) {}

    model read(const ::onnx::ModelProto& proto) {
        const auto& main = proto.graph();
        result_.operators = &onnx_operators();
        result_.main = read_graph(main);
        result_.main.opset = own_opset(proto.opset_import(), 0);
        result_.main.inputs.clear();
        for (const auto& input : main.input()) {
            if (result_.main.weights.contains(input.name())) {
                result_.inputs_with_defaults.insert(input.name());
                continue;
            }
            result_.main.inputs.push_back(input.name());
            result_.computes_in_half |= is_half(input.type().tensor_type().elem_type());
            if (const auto declared = attempt("input", input.name(), [&] { return read_input(input); }, at_once())) {
                result_.inputs.push_back(*declared);
            }
        }
        for (const auto& output : main.output()) {
            const auto type = output.type().tensor_type().elem_type();
            if (type == TensorProto::FLOAT || type == TensorProto::DOUBLE) {
                result_.floating_outputs.insert(output.name());
            }
        }
        for (const auto& function : proto.functions()) {
            const auto overload = fields_numbered(function, function_overload);
            result_.functions[full_name(function.domain(), function.name(), overload)] = read_function(function);
        }
        return std::move(result_);
    }

private:
    using reporting = std::function<void(const unreadable&)>;

    reporting at_once() {
        return [this](const unreadable& part) { found_.add(part.cause, part.place); };
    }

    template <class Read>
    static auto attempt(const std::string& what, const std::string& name, Read read_part, const reporting& report)
        -> std::optional<decltype(read_part())> {
        try {
            return read_part();
        } catch (const refusal& fault) {
            report({fault.what(), fmt::format("{} {:?}", what, name.substr(0, 200))});
            return std::nullopt;
        }
    }

    template <class Stored>
    std::vector<double> read_numbers(const TensorProto& proto, std::size_t count, const auto& typed_field) {
        std::string external;
        if (proto.data_location() == TensorProto::EXTERNAL) {
            std::map<std::string, std::string> entries;
            for (const auto& entry : proto.external_data()) {
                entries[entry.key()] = entry.value();
            }
            external = read_external_data(file_, entries, count * sizeof(Stored));
            result_.external_files.insert(file_.parent_path() / entries["location"]);
        }
        const std::string& bytes = external.empty() ? proto.raw_data() : external;
        if (!bytes.empty()) {
            return numbers_in_bytes<Stored>(bytes, count);
        }
        if constexpr (std::is_arithmetic_v<Stored>) {
            return as_doubles(typed_field);
        } else {
            std::vector<double> list;
            for (const std::int32_t bits : typed_field) {
                list.push_back(Stored{static_cast<std::uint16_t>(bits)});
            }
            return list;
        }
    }

    value read_tensor(const TensorProto& proto) {
        value tensor{.type = element_of(proto.data_type()), .dims = {proto.dims().begin(), proto.dims().end()}};
        const auto count = static_cast<std::size_t>(tensor.size());
        if (result_.stored_numbers + tensor.size() > most_numbers) {
            throw refusal("the model stores more than the limit of {} numbers", most_numbers);
        }
        const auto read = [&]<class Stored>(Stored, const auto& typed_field) {
            tensor.data = shared(read_numbers<Stored>(proto, count, typed_field));
        };
        switch (proto.data_type()) {
        case TensorProto::FLOAT16: read(float16{}, proto.int32_data()); break;
        case TensorProto::BFLOAT16: read(bfloat16{}, proto.int32_data()); break;
        case TensorProto::FLOAT: read(float{}, proto.float_data()); break;
        case TensorProto::DOUBLE: read(double{}, proto.double_data()); break;
        case TensorProto::BOOL:
        case TensorProto::UINT8: read(std::uint8_t{}, proto.int32_data()); break;
        case TensorProto::INT8: read(std::int8_t{}, proto.int32_data()); break;
        case TensorProto::UINT16: read(std::uint16_t{}, proto.int32_data()); break;
        case TensorProto::INT16: read(std::int16_t{}, proto.int32_data()); break;
        case TensorProto::INT32: read(std::int32_t{}, proto.int32_data()); break;
        case TensorProto::INT64: read(std::int64_t{}, proto.int64_data()); break;
        default: tensor.texts = texts_value({proto.string_data().begin(), proto.string_data().end()}).texts;
        }
        if (const std::size_t held = tensor.data ? tensor.data->size() : tensor.texts->size(); held != count) {
            throw refusal("it has {} numbers, but its shape {} needs {}", held, shown(tensor.dims), count);
        }
        result_.stored_numbers += tensor.size();
        return without_nan(tensor);
    }

    value read_attribute(const AttributeProto& proto) {
        switch (proto.type()) {
        case AttributeProto::FLOAT: // An Imputer says that it replaces NaN.
            return proto.name() == "replaced_value_float" ? real_value(proto.f()) : without_nan(real_value(proto.f()));
        case AttributeProto::INT: return {.data = shared({static_cast<double>(proto.i())})};
        case AttributeProto::FLOATS:
            result_.stored_numbers += proto.floats_size();
            return without_nan(list_of(element::float32, proto.floats()));
        case AttributeProto::INTS: return list_of(element::int64, proto.ints());
        case AttributeProto::STRING: return texts_value({proto.s()});
        case AttributeProto::STRINGS: return texts_value({proto.strings().begin(), proto.strings().end()});
        case AttributeProto::TENSOR: return read_tensor(proto.t());
        default:
            throw refusal("attributes of type {} are not supported", AttributeProto::AttributeType_Name(proto.type()));
        }
    }

    std::vector<node> read_nodes(const google::protobuf::RepeatedPtrField<::onnx::NodeProto>& protos) {
        if (std::cmp_greater(protos.size(), most_nodes)) {
            throw refusal("the model has {} nodes, and the limit is {}", protos.size(), most_nodes);
        }
        std::vector<node> nodes;
        for (const auto& proto : protos) {
            node& added = nodes.emplace_back();
            added.kind = full_name(proto.domain(), proto.op_type(), fields_numbered(proto, node_overload));
            added.name = proto.name().empty() && proto.output_size() > 0 ? proto.output(0) : proto.name();
            added.inputs = {proto.input().begin(), proto.input().end()};
            added.outputs = {proto.output().begin(), proto.output().end()};
            while (added.kind == "BatchNormalization" && added.outputs.size() > 1 && added.outputs.back().empty()) {
                added.outputs.pop_back(); // Only outputs that are named ask for training.
            }
            for (const AttributeProto& attribute : proto.attribute()) {
                result_.computes_in_half |= added.kind == "Cast" && attribute.name() == "to" && is_half(attribute.i());
                add_attribute(added, attribute);
            }
        }
        return nodes;
    }

    void add_attribute(node& owner, const AttributeProto& attribute) {
        if (!attribute.ref_attr_name().empty()) {
            owner.references[attribute.name()] = attribute.ref_attr_name();
        } else if (attribute.type() == AttributeProto::GRAPH) {
            const auto body = std::make_shared<const graph>(read_graph(attribute.g()));
            owner.read_by_bodies.merge(tensors_read_by(*body));
            owner.bodies[attribute.name()] = body;
        } else {
            owner.attributes[attribute.name()] = attempt(
                fmt::format("attribute {} of node", excerpt(attribute.name())), owner.name,
                [&] { return read_attribute(attribute); },
                [&](const unreadable& part) { owner.unreadable_attributes.push_back(part); });
        }
    }

    graph read_graph(const ::onnx::GraphProto& proto) {
        graph result;
        result.nodes = read_nodes(proto.node());
        for (const auto& input : proto.input()) {
            result.inputs.push_back(input.name());
        }
        for (const auto& output : proto.output()) {
            result.outputs.push_back(output.name());
        }
        for (const TensorProto& weight : proto.initializer()) {
            result.weights[weight.name()] = attempt(
                "tensor", weight.name(), [&] { return read_tensor(weight); },
                [&](const unreadable& part) { result.unreadable_weights[weight.name()] = part; });
        }
        for (const auto& sparse : proto.sparse_initializer()) {
            const std::string& name = sparse.values().name();
            result.weights[name] = std::nullopt;
            result.unreadable_weights[name] = {"sparse tensors are not supported", "tensor " + excerpt(name)};
        }
        return result;
    }

    graph read_function(const ::onnx::FunctionProto& proto) {
        graph function;
        function.inputs = {proto.input().begin(), proto.input().end()};
        function.outputs = {proto.output().begin(), proto.output().end()};
        function.nodes = read_nodes(proto.node());
        function.opset = own_opset(proto.opset_import(), result_.main.opset);
        for (const std::string& bytes : fields_numbered(proto, function_attribute_defaults)) {
            AttributeProto attribute;
            if (!attribute.ParseFromString(bytes)) {
                throw refusal("the function {} is corrupt", excerpt(proto.name()));
            }
            function.default_attributes[attribute.name()] =
                attempt("function", proto.name(), [&] { return read_attribute(attribute); }, at_once());
        }
        return function;
    }

    static declared_input read_input(const ::onnx::ValueInfoProto& proto) {
        const auto& tensor = proto.type().tensor_type();
        if (!proto.type().has_tensor_type()) {
            throw refusal("sequences, maps and optional inputs are not supported");
        }
        declared_input input{proto.name(), element_of(tensor.elem_type()), {}};
        if (input.type == element::text) {
            throw refusal("an input of type string is not supported; a network takes numbers");
        }
        if (!tensor.has_shape()) {
            throw refusal("the model does not state its shape");
        }
        for (const auto& dim : tensor.shape().dim()) {
            const bool is_fixed = dim.has_dim_value() && dim.dim_value() >= 0;
            input.dims.push_back({is_fixed ? std::optional(dim.dim_value()) : std::nullopt, dim.dim_param()});
        }
        return input;
    }

    const std::filesystem::path& file_;
    faults& found_;
    model result_;
};

} // namespace

element element_of(std::int64_t data_type) {
    switch (data_type) {
    case TensorProto::FLOAT16:
    case TensorProto::BFLOAT16:
    case TensorProto::FLOAT: return element::float32;
    case TensorProto::DOUBLE: return element::float64;
    case TensorProto::INT8: return element::int8;
    case TensorProto::UINT8: return element::uint8;
    case TensorProto::INT16: return element::int16;
    case TensorProto::UINT16: return element::uint16;
    case TensorProto::INT32: return element::int32;
    case TensorProto::INT64: return element::int64;
    case TensorProto::BOOL: return element::truth;
    case TensorProto::STRING: return element::text;
    default: throw refusal("the type {} is not supported", type_name(data_type));
    }
}

model read_model(const std::filesystem::path& file, faults& found) {
    const std::string bytes = read_file(file, most_mebibytes);
    if (bytes.empty()) {
        throw refusal("the file is empty");
    }
    if (bytes.starts_with("PK\3\4")) {
        throw refusal("the file is not ONNX but a zip archive, as torch.save and Keras write; export the model with "
                      "torch.onnx.export or model.export");
    }
    ::onnx::ModelProto proto;
    if (!proto.ParseFromString(bytes) || !proto.has_graph() || proto.opset_import().empty()) {
        throw refusal("the file is cut short, corrupt or not ONNX");
    }
    return reader(file, found).read(proto);
}

} // namespace ctnn::importer::onnx
