// A tensor of the model: known already, or computed from the input by a layer.
#pragma once

#include "shape.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::onnx {

enum class element : std::uint8_t { float32, float64, int32, int64, truth, text };

constexpr bool is_floating(element type) { return type == element::float32 || type == element::float64; }
constexpr bool is_integer(element type) { return type == element::int32 || type == element::int64; }

// Integers of the type lie from minus this up to, but not including, this.
constexpr double integer_limit(element type) { return type == element::int32 ? 0x1p31 : 0x1p63; }

// A double holds every float exactly, and every integer that can be a length or an index.
using numbers = std::shared_ptr<const std::vector<double>>;

// With no data, texts or layer, it is what the network does not compute, such as a predicted label.
struct value {
    element type = element::int64;
    shape dims{};
    numbers data{};
    std::shared_ptr<const std::vector<std::string>> texts{};
    std::optional<std::size_t> layer{};     // It gives these numbers in this order, though perhaps in another shape.
    double bound = 1;                       // No integer or truth that the layer gives is larger in size.
    std::optional<std::size_t> argmax_of{}; // It is the place of the first largest number in all of that layer.

    [[nodiscard]] std::int64_t size() const { return size_of(dims); }
    [[nodiscard]] std::size_t rank() const { return dims.size(); }
    [[nodiscard]] double at(std::int64_t index) const { return data->at(static_cast<std::size_t>(index)); }
};

inline numbers shared(std::vector<double> list) { return std::make_shared<const std::vector<double>>(std::move(list)); }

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
