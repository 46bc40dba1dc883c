// TFLite has its channels last, and ctnn's convolutions have them first. So a convolution's result is a transpose,
// and each operator that can, looks through it: it works on the tensor as that is held, and ends in a transpose too.
// The next convolution takes what is held, and no layer reads the transposes in between, which are then dropped.
#pragma once

#include "middle.hpp"

namespace ctnn::importer::tflite {

// If the tensor's numbers are a transpose of ones that are held with their channels first, those as channels x places.
std::optional<value> held_by_channel(const draft& net, const value& tensor);

// The order of the axes in which an operator works: as TFLite has them, or with the last moved to the front.
class layout {
public:
    // With the last axis in front if any of the tensors is held so.
    layout(draft& net, const std::vector<value>& tensors);

    // With the last axis in front.
    layout(draft& net, std::size_t rank) : net_(net), rank_(rank), is_rotated_(true) {}

    // A tensor in this order, and a result in TFLite's again.
    [[nodiscard]] value held(const value& tensor) const;
    [[nodiscard]] value restored(const value& result) const;

    // Where TFLite's axes lie.
    [[nodiscard]] std::int64_t axis(std::int64_t named) const;
    [[nodiscard]] value axes(integers named) const;
    [[nodiscard]] value all_axes() const { return axes(counting(0, static_cast<std::int64_t>(rank_))); }

private:
    draft& net_;
    std::size_t rank_ = 0;
    bool is_rotated_ = false;
};

} // namespace ctnn::importer::tflite
