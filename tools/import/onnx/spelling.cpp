#include "spelling.hpp"

#include <ctnn/io/spelling.hpp>
#include <ctnn/math/lanes.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace ctnn::importer::onnx {
namespace {

// Template arguments are doubles. In a float network, 0.2 says the same as 0.20000000298023224.
std::string real_argument(double number, scalar_type scalar) {
    const bool single = scalar == scalar_type::float32;
    if (std::isinf(single ? static_cast<float>(number) : number)) {
        return io::spell(std::copysign(math::infinity<double>, number));
    }
    if (single) {
        const std::string digits = fmt::format("{}", static_cast<float>(number));
        double shorter = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), shorter);
        number = static_cast<float>(shorter) == static_cast<float>(number) ? shorter : number;
    }
    return io::spell(number);
}

} // namespace

std::string spelt(const layer& unit, scalar_type scalar, const std::vector<std::string>& other_sources) {
    if (unit.kind == "table") { // An int8 network looks its activations up.
        return unit.activation;
    }
    if (unit.kind == "reshape" && unit.whole.size() == 1) {
        return "ctnn::flatten";
    }
    std::vector<std::string> arguments{listed(unit.whole)};
    for (const double number : unit.reals) {
        arguments.push_back(real_argument(number, scalar));
    }
    const bool needs_activation = unit.kind == "conv" && unit.activation.empty() && !unit.last_argument.empty();
    arguments.insert(arguments.end(),
                     {unit.window, needs_activation ? "ctnn::linear" : unit.activation, unit.last_argument});
    arguments.insert(arguments.end(), other_sources.begin(), other_sources.end());
    std::erase(arguments, "");

    std::string text = "ctnn::" + unit.kind;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        text += (i == 0 ? "<" : ", ") + arguments[i];
    }
    return arguments.empty() ? text : text + '>';
}

} // namespace ctnn::importer::onnx
