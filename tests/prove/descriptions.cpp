// What a layer or an activation says of itself is believed only as far as it is true of the `forward` that runs.
#include "trials.hpp"

#include <ctnn/imported.hpp>

using namespace ctnn;
using trials::holds_by_bounds;

namespace {

struct same {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = In;
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { y[0] = x[0]; }
        static constexpr void bounds(const auto& /*table*/, auto& y, const auto& x) { y.at[0] = x.at[0]; }
    };
};

template <class Parent>
struct spike {
    template <class T, tensor_shape In>
    struct on : Parent::template on<T, In> {
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) {
            y[0] = x[0] == T(0.3125) ? T(-5) : x[0];
        }
    };
};

struct renamed {
    template <class T, tensor_shape In>
    struct on : same::on<T, In> {};
};

template <class Parent>
struct spiked : Parent {
    static constexpr auto forward = []<class V>(const V& z) {
        return math::where(math::magnitude(z - math::number<V, 0.3125>) <= 0, z - 5, z);
    };
};

struct own_identity {
    static constexpr auto forward = [](const auto& z) { return z; };
    static constexpr auto backward = [](const auto& dy, const auto& /*z*/) { return dy; };
    static constexpr math::hinge bounds{1};
};

template <class... Layers>
bool stays_positive() {
    network<input<1>, Layers...> net;
    auto flat = net.parameters();
    std::fill_n(flat.begin(), flat.empty() ? 0 : 1, 1.0F);
    return net.set_parameters(flat) && holds_by_bounds(net, for_all(box<1>{{0.1F}, {0.9F}}, out<0> > 0));
}

} // namespace

TEST_CASE("bounds pass to an heir only if it keeps its parent's forward") {
    CHECK(stays_positive<same>());
    CHECK(stays_positive<renamed>());
    CHECK(stays_positive<own_identity>());
    CHECK_FALSE(stays_positive<spike<same>>());
    CHECK_FALSE(stays_positive<spike<dense<1>>>());
    CHECK_FALSE(stays_positive<spike<flatten>>());
    CHECK_FALSE(stays_positive<spiked<own_identity>>());
    CHECK_FALSE(stays_positive<spiked<relu>>());
    CHECK_FALSE(stays_positive<dense<1, spiked<sigmoid>>>());
}

TEST_CASE("bounds cover an overflow inside a formula") {
    // 2 z overflows before the offset is added.
    const network<input<2>, dense<1, scaled<2.0, -3e38>>> net{{.weights = {{1, 1}}, .biases = {0}}};
    REQUIRE(std::isinf(net({9e37F, 9e37F})[0]));
    CHECK_FALSE(holds_by_bounds(net, stays_finite(box<2>{{0, 0}, {9e37F, 9e37F}})));
    CHECK(holds_by_bounds(net, stays_finite(box<2>{{1e37F, 1e37F}, {2e37F, 2e37F}})));
}

TEST_CASE("ranges hold the results of imported activations, at every scale") {
    trials::check_ranges<network<input<2>, dense<2, scaled<1e10, -1.0>>, squared, hard_swish, scaled<1e-30>>>(1, 1000,
                                                                                                              20);
    trials::check_ranges<network<input<2>, dense<2, sinh_>, asinh_, hard_sigmoid<>, exp_, reciprocal>>(2, 1000, 20);
}

TEST_CASE("a box around a point holds no float beyond the distance") {
    const auto tight = box_around(std::array{1.0F}, 0.7e-7); // The floats beside 1 are 6e-8 below and 1.2e-7 above.
    CHECK(tight.upper[0] == 1);
    CHECK(tight.lower[0] == std::nextafter(1.0F, 0.0F));
    const auto answer = prove(network<input<1>, linear>{}, keeps_class(sample<1, 1>{{1.0F}, {0}}, 0.7e-7, 1.0));
    CHECK(answer.verdict == verdict::holds);
}
