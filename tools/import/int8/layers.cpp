#include "layers.hpp"

#include <ctnn/math/exponential.hpp>

#include <algorithm>
#include <cmath>

namespace ctnn::importer::int8 {
namespace {

// One neuron's or filter's weights.
struct column {
    words weights;
    double scale;
};

column stored_column(const layer& unit, std::size_t place, file_format format, notes& remarks) {
    const auto columns = static_cast<std::size_t>(unit.columns);
    const auto& [levels, scales] = unit.stored;
    if (!levels) {
        throw no_int8_form("the weights of a {} layer are not quantised", unit.kind);
    }
    double largest = 0;
    for (std::size_t i = place; i < levels->size(); i += columns) {
        if ((*scales)[i] != (*scales)[place]) {
            throw no_int8_form("the weights of one neuron of a {} layer have several scales", unit.kind);
        }
        largest = std::max(largest, std::abs((*levels)[i]));
    }
    const double shrinking = std::max(largest / 127, 1.0);
    if (largest > 255 || (largest > 127 && format == file_format::tflite)) {
        throw no_int8_form("the weights of a {} layer reach {}, but must lie from -127 to 127 around their zero point",
                           unit.kind, largest);
    }
    const std::string note = "weights beyond -127 to 127 are rounded afresh, so outputs may differ by a few levels; "
                             "--float keeps them";
    if (largest > 127 && std::ranges::count(remarks, note) == 0) {
        remarks.push_back(note);
    }
    column found{{}, (*scales)[place] * shrinking};
    for (std::size_t i = place; i < levels->size(); i += columns) {
        found.weights.push_back(static_cast<std::int32_t>(std::nearbyint((*levels)[i] / shrinking)));
    }
    return found;
}

// In units of one sum. TFLite takes the stored integer, whatever its scale says.
double bias_for(const layer* biases, std::size_t place, double unit, file_format format) {
    if (biases == nullptr) {
        return 0;
    }
    const std::size_t at = biases->columns == 1 ? 0 : place;
    const auto& [levels, scales] = biases->stored;
    if (levels && (format == file_format::tflite || static_cast<float>(unit) == (*scales)[at])) {
        return (*levels)[at];
    }
    const double bias = (*biases->table[0])[at];
    return bias == 0 ? 0 : std::nearbyint(bias / unit);
}

rescaling one_rescaling(const ratio& by, std::int32_t zero) { return {{0}, {by}, zero}; }

} // namespace

integer_layer bare(const layer& unit) {
    integer_layer result{unit};
    result.sources.clear();
    result.table.clear();
    result.stored = {};
    result.frozen = false;
    return result;
}

std::int32_t encoded(double number, const encoding& code, file_format format) {
    if (std::isnan(number)) {
        return code.zero;
    }
    const auto place = static_cast<float>(std::clamp(number / code.scale, -1000.0, 1000.0));
    return saturated(std::llround(format == file_format::tflite ? place : std::nearbyint(place)) + code.zero);
}

std::optional<encoding> encoding_of_constant(const layer& unit) {
    const auto& [levels, scales] = unit.stored;
    if (!levels || !onnx::all_equal(scales, scales->front()) || scales->front() == 0) {
        return std::nullopt;
    }
    // Arithmetic sees only a byte less its zero point, so any zero point that fits will do.
    const auto [least, most] = std::ranges::minmax(*levels);
    const double zero = std::min(std::max(0.0, -128 - least), 127 - most);
    const bool fits = least + zero >= -128 && zero >= -128 && zero <= 127;
    return fits ? std::optional(encoding{scales->front(), static_cast<std::int32_t>(zero)}) : std::nullopt;
}

integer_layer weighted_layer(const layer& unit, const layer* biases, const encoding& from, const encoding& to,
                             file_format format, notes& remarks) {
    const auto columns = static_cast<std::size_t>(unit.columns);
    // TFLite multiplies the two scales in float for a dense layer that has one scale, and otherwise in double.
    const bool rounds_unit = format == file_format::tflite && unit.kind == "dense" && unit.stored.scales &&
                             onnx::all_equal(unit.stored.scales, unit.stored.scales->front());
    integer_layer result = bare(unit);
    result.constants.resize(unit.table[0]->size());
    result.sums = rescaling{{}, {}, to.zero};
    for (std::size_t place = 0; place < columns; ++place) {
        const auto [weights, scale] = stored_column(unit, place, format, remarks);
        double total = 0;
        double reach = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            result.constants[(i * columns) + place] = weights[i];
            total += weights[i];
            reach += 128 * std::abs(weights[i]);
        }
        const double one_sum = rounds_unit ? static_cast<float>(from.scale * scale) : from.scale * scale;
        const double bias = bias_for(biases, place, one_sum, format) - (from.zero * total); // Sums are of raw bytes.
        if (!(reach <= definitions::largest_sum && std::abs(bias) <= definitions::largest_bias)) {
            throw no_int8_form("the sums of a {} layer might overflow 32 bits", unit.kind);
        }
        result.sums->ratios.push_back(ratio::of(one_sum / to.scale));
        result.sums->biases.push_back(static_cast<std::int32_t>(bias));
    }
    if (unit.kind == "conv") {
        result.padding = from.zero;
    }
    return result;
}

integer_layer combining_layer(const layer& unit, const encoding& left, const encoding& right, const encoding& to) {
    integer_layer result{{.kind = unit.kind.substr(0, unit.kind.find('_')), .output = unit.output}};
    if (result.kind == "multiply") {
        const float product = static_cast<float>(left.scale) * static_cast<float>(right.scale);
        result.constants = {left.zero, right.zero};
        result.sums = one_rescaling(ratio::of(product / static_cast<float>(to.scale)), to.zero);
        return result;
    }
    const double common = 2 * std::max(left.scale, right.scale);
    for (const encoding& side : {left, right}) {
        const ratio share = ratio::of(side.scale / common);
        result.constants.insert(result.constants.end(), {side.zero, share.multiplier, share.exponent});
    }
    result.sums = one_rescaling(ratio::of(common / to.scale / definitions::int8_adder::fractions), to.zero);
    if (result.sums->ratios[0].exponent >= 0) { // TFLite refuses such a model too.
        throw no_int8_form("the scale of a sum is far finer than those of its terms");
    }
    return result;
}

std::int32_t combined_byte(const integer_layer& unit, std::int32_t left, std::int32_t right) {
    const words& list = unit.constants;
    if (unit.kind == "multiply") {
        return unit.sums->byte_for(std::int64_t{left - list[0]} * (right - list[1]), 0);
    }
    const auto side = [&](std::int32_t byte, std::size_t first) -> std::int64_t {
        const definitions::int8_adder::addend addend{static_cast<std::int8_t>(list[first]),
                                                     {list[first + 1], list[first + 2]}};
        return addend(static_cast<std::int8_t>(byte));
    };
    return unit.sums->byte_for(side(left, 0) + (unit.kind == "add" ? side(right, 3) : -side(right, 3)), 0);
}

integer_layer averaging_layer(const layer& unit, std::int64_t count, const encoding& from, const encoding& to,
                              file_format format) {
    integer_layer result = bare(unit);
    const double factor = from.scale / to.scale;
    if (unit.kind == "average_pool" && format == file_format::tflite && from == to) {
        result.constants = {1, 0};
        result.sums = one_rescaling(ratio::of(1), 0);
    } else if (unit.kind == "average_pool") {
        constexpr std::int32_t fractions = 128; // of a level, in which the mean is taken before it is rescaled
        if (count * 255 * fractions > definitions::largest_sum) {
            throw no_int8_form("the sums of an average_pool layer might overflow 32 bits");
        }
        result.constants = {fractions, from.zero};
        result.sums = one_rescaling(ratio::of(factor / fractions), to.zero);
    } else {
        const ratio whole = ratio::of(factor);
        result.kind = unit.kind == "sum_along" ? "mean_along" : unit.kind; // The two differ only in their ratio.
        result.constants = {0, from.zero};
        result.sums = one_rescaling(unit.kind == "sum_along" ? whole : mean_ratio(whole, count), to.zero);
    }
    return result;
}

integer_layer softmax_layer(const layer& unit, double input_scale, std::int32_t levels) {
    integer_layer result = bare(unit);
    result.constants = {levels};
    for (int below_largest = 0; below_largest < 256; ++below_largest) {
        result.constants.push_back(
            static_cast<std::int32_t>(std::lround(65535 * math::exp(-below_largest * input_scale))));
    }
    return result;
}

} // namespace ctnn::importer::int8
