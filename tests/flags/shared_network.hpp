// One network type for an object built for SSE2 and an object built for AVX2.
#pragma once

#include <ctnn/ctnn.hpp>

#include <vector>

using shared_net = ctnn::network<ctnn::input<9>, ctnn::dense<19, ctnn::tanh_>, ctnn::dense<3>, ctnn::softmax>;

shared_net drawn_with_avx2();
shared_net::output_type run_with_avx2(const shared_net& net, const shared_net::input_type& input);
int wrong_rows_with_avx2(const shared_net& net, std::size_t rows);

/// In a batch, and beyond its end. Each object has a copy of its own.
static int wrong_rows(const shared_net& net, std::size_t rows) {
    constexpr shared_net::output_type untouched{-7, -7, -7};
    std::vector<shared_net::input_type> inputs(rows + 64);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        inputs[i] = {static_cast<float>(i) / 10, 1, 2, 3};
    }
    std::vector<shared_net::output_type> outputs(rows + 64, untouched);
    int wrong = net.predict({inputs.data(), rows}, {outputs.data(), rows}) ? 0 : 1;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        wrong += outputs[i] == (i < rows ? net(inputs[i]) : untouched) ? 0 : 1;
    }
    return wrong;
}
