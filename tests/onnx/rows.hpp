// Runs a model on the inputs.csv of its folder, and compares with the outputs.csv.
#pragma once

#include "catch.hpp"

#include <ctnn/imported.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <type_traits>
#include <vector>

namespace rows {

template <class Net, class... Layers>
constexpr bool is_made_of = std::is_same_v<Net, const ctnn::network<Layers...>>;

inline std::vector<double> numbers_in(const std::string& path) {
    std::vector<double> numbers;
    std::ifstream file(path);
    for (double number = 0; file >> number; file.ignore()) {
        numbers.push_back(number);
    }
    return numbers;
}

/// A network takes a row a call, and a stream a step. The error may be `tolerance` (1 + |y|), and `slack` more.
template <class Model>
void check(Model&& model, const std::string& folder, double tolerance, double slack = 0) {
    INFO(folder);
    const std::vector<double> inputs = numbers_in(folder + "/inputs.csv");
    const std::vector<double> expected = numbers_in(folder + "/outputs.csv");
    std::vector<double> outputs;
    typename std::remove_cvref_t<Model>::input_type input{};
    for (std::size_t first = 0; first + input.size() <= inputs.size(); first += input.size()) {
        std::copy_n(&inputs[first], input.size(), input.data());
        for (const double output : model(input)) {
            outputs.push_back(output);
        }
    }
    REQUIRE((!expected.empty() && outputs.size() == expected.size()));
    for (std::size_t i = 0; i < expected.size(); ++i) {
        REQUIRE_THAT(outputs[i], WithinAbs(expected[i], slack + (tolerance * (1 + std::abs(expected[i])))));
    }
}

} // namespace rows
