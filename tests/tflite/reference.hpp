// Compares a model with TFLite's reference kernels.
#pragma once

#include "../onnx/rows.hpp"

#include <string>
#include <vector>

// The tolerance for an int8 network is far below one level, so every byte is equal. Only a softmax or a SUM may differ.
inline constexpr auto matches_reference = []<class Net>(const Net& net, const std::string& folder) {
    if constexpr (requires { net.integers; }) {
        const std::vector<double> stated = rows::numbers_in(folder + "/tolerance.txt");
        const bool may_differ = Net::gives_probabilities || folder.ends_with("sums_int8");
        rows::check(net, folder, 1e-6, may_differ && !stated.empty() ? stated[0] : 0);
    } else {
        rows::check(net, folder, 1e-5);
    }
};
