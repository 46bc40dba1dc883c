#include "call.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

// Exporters write the largest integers for "to the end". Held to 2^53, they mean the same and cannot overflow a sum.
integers integers_in(draft& net, const value& tensor) {
    if (is_floating(tensor.type)) {
        throw refusal("it has floating-point numbers where integers belong");
    }
    net.charge(tensor.size());
    integers list;
    for (const double number : *tensor.data) {
        list.push_back(static_cast<std::int64_t>(std::clamp(number, -0x1p53, 0x1p53)));
    }
    return list;
}

value lone(const value& tensor) {
    if (tensor.size() != 1) {
        throw refusal("it has the shape {} where one number belongs", shown(tensor.dims));
    }
    return tensor;
}

} // namespace

const value& call::any(std::size_t input) const {
    if (!has(input)) {
        throw refusal("its input {} is missing", input + 1);
    }
    return *inputs[input];
}

const value& call::tensor(std::size_t input) const {
    const value& found = any(input);
    if (!found.data && !found.layer) {
        throw refusal("its input {} is {}, which is not supported", input + 1,
                      found.texts ? "text" : "a label or an integer that the network does not compute");
    }
    return found;
}

std::vector<value> call::tensors(std::size_t first_input, std::size_t end) const {
    std::vector<value> all;
    for (std::size_t input = first_input; input < end; ++input) {
        all.push_back(tensor(input));
    }
    return all;
}

const value& call::constant(std::size_t input) const {
    if (!tensor(input).data) {
        throw refusal("its input {} depends on the network's input, but only a constant is supported", input + 1);
    }
    return tensor(input);
}

const value& call::constant(const std::string& attribute) const {
    if (!has(attribute) || !attributes.at(attribute).data) {
        throw refusal("its attribute {} is missing or holds no numbers", attribute);
    }
    return attributes.at(attribute);
}

std::int64_t call::integer(const std::string& attribute, std::optional<std::int64_t> otherwise) const {
    return otherwise && !has(attribute) ? *otherwise : integers_in(net, lone(constant(attribute)))[0];
}

double call::real(const std::string& attribute, double otherwise) const {
    return has(attribute) ? lone(constant(attribute)).at(0) : otherwise;
}

std::vector<std::string> call::texts(const std::string& attribute) const {
    if (has(attribute) && !attributes.at(attribute).texts) {
        throw refusal("its attribute {} holds no text", attribute);
    }
    return has(attribute) ? *attributes.at(attribute).texts : std::vector<std::string>{};
}

std::string call::text(const std::string& attribute, const std::string& otherwise) const {
    const auto all = texts(attribute);
    return all.empty() ? otherwise : all[0];
}

integers call::list(std::size_t input) const { return integers_in(net, constant(input)); }

integers call::list(const std::string& attribute, const integers& otherwise) const {
    return has(attribute) ? integers_in(net, constant(attribute)) : otherwise;
}

integers call::list(const std::string& attribute, std::size_t input, const integers& otherwise) const {
    return has(input) ? list(input) : list(attribute, otherwise);
}

double call::real(const std::string& attribute, std::size_t input, double otherwise) const {
    return has(input) ? lone(constant(input)).at(0) : real(attribute, otherwise);
}

std::vector<value> call::run_body(const std::string& attribute, const std::vector<value>& given) const {
    if (!bodies.contains(attribute)) {
        throw refusal("its {} is missing", attribute);
    }
    return bodies.at(attribute)(given);
}

bool holds(const value& condition) {
    if (!condition.data) {
        throw refusal("its condition depends on the network's input; if that is a switch, pass --fix INPUT=VALUE");
    }
    if (condition.size() != 1) {
        throw refusal("its condition is {}, but must be one truth", shown(condition.dims));
    }
    return condition.at(0) != 0;
}

std::size_t call::axis(std::optional<std::int64_t> otherwise) const {
    return axis_among(integer("axis", otherwise), any(0).rank());
}

} // namespace ctnn::importer::onnx
