// Every linear bound that is not a matrix or an activation, with the falsifier off: false claims must never hold, and
// true ones must hold with far less work than intervals would need.
#include "trials.hpp"

#include <ctnn/imported.hpp>

using namespace ctnn;
using trials::check_verdicts;
using trials::holds_by_bounds;

namespace {

using arithmetic =
    network<input<2, 2>, named<"a", dense<2, sin_>>, from<"input", named<"b", dense<2, cos_>>>, multiply<"a">,
            named<"m", matmul<"b">>, scaled<0.25, 3.0>, named<"d", sqrt_>, from<"m", divide<"d">>, max_with<"a">,
            named<"e", min_with<"b">>, named<"s", sum_along<0>>, from<"e", named<"p", product_along<0>>>,
            from<"e", named<"l", max_along<0>>>, from<"e", mean_along<0>>, join<"s", "p", "l">, dense<3>>;
using windows = network<input<1, 4, 4>, conv<2, sliding{.size = 2, .padding = 1}, relu>, max_pool<sliding{.size = 2}>,
                        flatten, dense<3>>;
using normalising = network<input<3>, named<"z", dense<4>>, named<"a", layer_norm<>>, from<"z", named<"b", softmax>>,
                            from<"z", log_softmax>, join<"a", "b">, dense<3>>;
using cells = network<input<2, 2>, named<"a", lstm<2>>, from<"input", named<"b", gru<2>>>,
                      from<"input", named<"c", rnn<2>>>, from<"input", named<"d", reset_first_gru<2>>>,
                      from<"input", peephole_lstm<2>>, join<"a", "b", "c", "d">, last_step, dense<3>>;

/// y - y is zero. On a small box linear bounds see that at once, where intervals find twice the range of y.
template <class Net>
void check_cancels() {
    const side_by_side twins{Net::random(1), Net::random(1)};
    typename Net::input_type centre{};
    for (std::size_t i = 0; i < centre.size(); ++i) {
        centre[i] = std::cos(static_cast<float>(3 * i));
    }
    const auto inputs = box_around(centre, 0.002);
    const auto ranges = output_ranges(twins.original, inputs);
    const auto close = for_all(inputs, abs(out<0> - out<3>) < (ranges.upper[0] - ranges.lower[0]) / 16);
    CHECK(holds_by_bounds(twins, close, 20'000'000));
}

} // namespace

TEMPLATE_TEST_CASE("linear bounds are true, and keep what depends on what", "", arithmetic, windows, normalising,
                   cells) {
    trials::check_ranges<TestType>(1, 300, 20);
    check_verdicts<TestType>(2, 0.5, 40);
    check_cancels<TestType>();
}

TEST_CASE("a wide matrix that is mostly zeros is bounded like any other") {
    using wide = network<input<20>, dense<3, relu>>;
    math::random_numbers random(1);
    const auto sparse = [&] {
        wide net = trials::network<wide>(random);
        auto layer = net.layer<0>();
        for (std::size_t i = 0; i < 60; ++i) {
            layer.weights[i / 20][i % 20] *= static_cast<float>(i % 7 == 0);
        }
        net.set_layer<0>(layer);
        return net;
    };
    trials::check_ranges_of(sparse, random, 300, 50);
}
