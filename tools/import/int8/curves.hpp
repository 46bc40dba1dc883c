// Finds the layers of a draft that are a function of one tensor of bytes, number by number, such as x sigmoid(x).
// However many layers spell such a function, a table of 256 entries holds it.
#pragma once

#include "network.hpp"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace ctnn::importer::int8 {

struct curve {
    std::size_t layer; // of the int8 network, which gives the bytes
    shape dims;
    std::vector<double> heights; // for the bytes from -128 up
};

class curve_finder {
public:
    // `decoded` gives the curve of a layer that is held as bytes, and nothing for any other.
    curve_finder(const onnx::draft& net, std::function<std::optional<curve>(std::size_t)> decoded)
        : net_(net), decoded_(std::move(decoded)) {}

    const std::optional<curve>& at(std::size_t number);

private:
    std::optional<curve> continued(const layer& unit);
    std::optional<std::vector<double>> heights_of(const layer& unit, std::size_t side, std::optional<curve>& followed);

    const onnx::draft& net_;
    std::function<std::optional<curve>(std::size_t)> decoded_;
    std::map<std::size_t, std::optional<curve>> known_;
    int depth_ = 0;
};

} // namespace ctnn::importer::int8
