// A tensor of the model: known already, or computed from the input by a layer.
#pragma once

#include "shape.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::onnx {

enum class element : std::uint8_t { float32, float64, int8, uint8, int16, uint16, int32, int64, truth, text };

constexpr bool is_floating(element type) { return type == element::float32 || type == element::float64; }
constexpr bool is_integer(element type) {
    return !is_floating(type) && type != element::truth && type != element::text;
}

// Integers of the type lie below this.
constexpr double integer_limit(element type) {
    switch (type) {
    case element::truth: return 2;
    case element::int8: return 0x1p7;
    case element::uint8: return 0x1p8;
    case element::int16: return 0x1p15;
    case element::uint16: return 0x1p16;
    case element::int32: return 0x1p31;
    default: return 0x1p63;
    }
}

constexpr double lowest_integer(element type) {
    return type == element::truth || type == element::uint8 || type == element::uint16 ? 0 : -integer_limit(type);
}

constexpr double largest_integer_size(element type) { return std::max(-lowest_integer(type), integer_limit(type) - 1); }

inline bool can_hold(element type, double number) {
    return is_floating(type) ||
           (number == std::trunc(number) && number >= lowest_integer(type) && number < integer_limit(type));
}

// A double holds every float exactly, and every integer that can be a length or an index.
using numbers = std::shared_ptr<const std::vector<double>>;

// What a quantised constant was decoded from: its number i is `levels[i] * scales[i]`, but for rounding.
struct stored_integers {
    numbers levels{}; // less the zero point; null if the constant was never quantised
    numbers scales{};

    friend auto operator<=>(const stored_integers&, const stored_integers&) = default;
};

// With no data, texts or layer, it is what the network does not compute, such as a predicted label.
struct value {
    element type = element::int64;
    shape dims{};
    numbers data{};
    std::shared_ptr<const std::vector<std::string>> texts{};
    std::optional<std::size_t> layer{};     // It gives these numbers in this order, though perhaps in another shape.
    double bound = 1;                       // No integer or truth that the layer gives is larger in size.
    std::optional<std::size_t> argmax_of{}; // It is the place of the first largest number in all of that layer.
    stored_integers stored{};

    [[nodiscard]] std::int64_t size() const { return size_of(dims); }
    [[nodiscard]] std::size_t rank() const { return dims.size(); }
    [[nodiscard]] double at(std::int64_t index) const { return data->at(static_cast<std::size_t>(index)); }
};

inline numbers shared(std::vector<double> list) { return std::make_shared<const std::vector<double>>(std::move(list)); }

// No number of a constant, and no integer or truth that a layer gives, is larger in size.
inline double largest_size(const value& tensor) {
    const auto larger = [](double most, double number) { return std::max(most, std::abs(number)); };
    return tensor.data ? std::accumulate(tensor.data->begin(), tensor.data->end(), 0.0, larger) : tensor.bound;
}

// Small constants, as attributes and shapes are.
inline value list_value(const integers& list) {
    return {.dims = {std::ssize(list)}, .data = shared({list.begin(), list.end()})};
}

inline value integer_value(std::int64_t number) { return {.data = shared({static_cast<double>(number)})}; }

inline value real_value(double number) { return {.type = element::float32, .data = shared({number})}; }

inline value texts_value(std::vector<std::string> list) {
    return {.type = element::text,
            .dims = {std::ssize(list)},
            .texts = std::make_shared<const std::vector<std::string>>(std::move(list))};
}

inline bool all_equal(const numbers& data, double wanted) {
    if (!data) {
        return false;
    }
    for (const double number : *data) {
        if (number != wanted) {
            return false;
        }
    }
    return true;
}

} // namespace ctnn::importer::onnx
