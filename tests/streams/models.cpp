// Exported models stream as their frameworks run the whole sequence.
#include "checks.hpp"

#include <ctnn_generated/every_stream.hpp>

#include <cmath>
#include <cstddef>
#include <fstream>
#include <string>
#include <vector>

namespace {

template <class Step>
std::vector<Step> steps_in(const std::string& path) {
    std::vector<Step> steps;
    std::ifstream file(path);
    std::size_t count = 0;
    for (float number = 0; file >> number; file.ignore(), ++count) {
        steps.resize((count / Step{}.size()) + 1);
        steps.back()[count % Step{}.size()] = number;
    }
    REQUIRE((count > 0 && count % Step{}.size() == 0));
    return steps;
}

} // namespace

TEST_CASE("every model gives its framework's outputs, step by step and in blocks") {
    for_each_stream([]<class Model>(const Model& model, const std::string& folder) {
        INFO(folder);
        using live = ctnn::stream<const Model&>;
        const auto inputs = steps_in<typename live::input_type>(folder + "/inputs.csv");
        const auto expected = steps_in<typename live::output_type>(folder + "/outputs.csv");
        const auto outputs = streaming::outputs_every_way(live{model}, inputs);

        // Unpadded windows have no output until they are full.
        REQUIRE(expected.size() <= outputs.size());
        std::size_t wrong = 0;
        for (std::size_t t = 0; t < expected.size(); ++t) {
            for (std::size_t i = 0; i < live::output_size; ++i) {
                const float error = outputs[outputs.size() - expected.size() + t][i] - expected[t][i];
                wrong += std::abs(error) <= 1e-4F * (1 + std::abs(expected[t][i])) ? 0U : 1U;
            }
        }
        CHECK(wrong == 0);
    });
}
