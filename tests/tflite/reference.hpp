// Compares a model with TFLite's reference kernels.
#pragma once

#include "../onnx/rows.hpp"

#include <string>
#include <vector>

// The tolerance for an int8 network is far below one level, so every byte is equal. Only a softmax may differ.
inline constexpr auto matches_reference = []<class Net>(const Net& net, const std::string& folder) {
    if constexpr (requires { net.integers; }) {
        const std::vector<double> stated = rows::numbers_in(folder + "/tolerance.txt");
        rows::check(net, folder, 1e-6, Net::gives_probabilities && !stated.empty() ? stated[0] : 0);
    } else {
        rows::check(net, folder, 1e-5);
    }
};
