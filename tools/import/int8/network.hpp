// An imported int8 network: the layers of a float one, each with the integers that it computes with.
#pragma once

#include "fixed_point.hpp"
#include "onnx/draft.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace ctnn::importer::int8 {

using onnx::layer, onnx::shape, onnx::size_of;

using words = std::vector<std::int32_t>;

// Sum i becomes the byte nearest to (sum + biases[i]) ratios[i] + zero.
struct rescaling {
    words biases;
    std::vector<ratio> ratios;
    std::int32_t zero;

    [[nodiscard]] std::int32_t byte_for(std::int64_t sum, std::size_t i) const {
        return saturated(std::int64_t{multiplied(static_cast<std::int32_t>(sum + biases[i]), ratios[i])} + zero);
    }
};

// A header lists the members in this order. The float layer's table is empty.
struct integer_layer : layer {
    words constants{}; // A layer's weights, as a float table has them; or what else its kind needs.
    std::optional<rescaling> sums{};
    std::optional<byte_table> lookup{};
    std::optional<std::int32_t> padding{};
};

struct encoded_port {
    std::int64_t size;
    encoding code;
};

struct network {
    std::vector<integer_layer> layers; // The first is the input.
    std::vector<encoded_port> inputs, outputs;
};

// The model is sound, but some part of it has no integer layer. The message is a clause that names the part.
struct no_int8_form : refusal {
    using refusal::refusal;
};

// Counts the calls of a walk back from one mark to the marks before, which the stack must hold.
class deeper {
public:
    explicit deeper(int& depth) : depth_(depth) {
        if (constexpr int most = 100; ++depth_ > most) {
            throw no_int8_form("more than {} layers in a row are not quantised", most);
        }
    }
    deeper(const deeper&) = delete;
    deeper& operator=(const deeper&) = delete;
    ~deeper() { --depth_; }

private:
    int& depth_;
};

} // namespace ctnn::importer::int8
