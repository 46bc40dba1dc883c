// Each activation's interval and lines against its computed results, and its stated shape against libm.
#include "trials.hpp"

#include <ctnn/imported.hpp>

#include <cmath>

using namespace ctnn;

namespace {

template <class Activation, class T>
void check_relaxation(double slope = 0) {
    math::random_numbers random(1);
    int escapes = 0;
    for (int trial = 0; trial < 4000; ++trial) {
        const double centre =
            random.uniform(std::pow(10.0, trial % 5 == 0 ? random.uniform(37.0) : random.uniform(2.0)));
        const double radius = trial % 7 == 0 ? 0 : std::abs(centre) * std::pow(10.0, random.uniform(4.0) - 3);
        const auto z = box_around(std::array{static_cast<T>(centre)}, radius);
        const auto found = detail::relaxed<T, Activation>({z.lower[0], z.upper[0]}, slope);
        for (int probe = 0; probe < 30; ++probe) {
            const T x = trials::point_in(z, random)[0];
            const long double y = math::on_scalars(Activation::forward, x);
            const auto on = [&](const math::line& line) {
                return (line.slope * static_cast<long double>(x)) + line.offset;
            };
            escapes += found.value.is_bounded() && !(y >= found.value.lower && y <= found.value.upper &&
                                                     y >= on(found.lines.below) && y <= on(found.lines.above));
        }
    }
    CAPTURE(__PRETTY_FUNCTION__);
    CHECK(escapes == 0);
}

/// The stated error and curvature, against a reference in long double.
template <class Activation, class T>
void check_shape(const auto& exact) {
    constexpr math::curve shape = Activation::bounds;
    constexpr long double step = 0x1p-9L;
    int faults = 0;
    for (int i = -60'000; i <= 60'000; ++i) {
        const auto z = static_cast<T>((i + 0.37) * step);
        const long double f = exact(z);
        const long double allowed =
            (shape.error * math::precision<T>::epsilon * (std::abs(f) + shape.error_floor)) + math::precision<T>::tiny;
        faults += std::abs(math::on_scalars(Activation::forward, z) - f) > allowed;
        faults +=
            std::abs(z) > step && std::abs(exact(z - step) - (2 * f) + exact(z + step)) > shape.curvature * step * step;
    }
    CHECK(faults == 0);
}

template <class Activation>
void check_curve(const auto& exact) {
    check_relaxation<Activation, float>();
    check_relaxation<Activation, double>();
    check_shape<Activation, float>(exact);
    check_shape<Activation, double>(exact);
}

long double logistic(long double z) { return 1 / (1 + std::exp(-z)); }

} // namespace

TEST_CASE("hinges lie between their lines") {
    check_relaxation<relu, float>(0);
    check_relaxation<leaky_relu<0.1>, float>(0.1F);
    check_relaxation<leaky_relu<-0.7>, double>(-0.7);
    check_relaxation<leaky_relu<1.3>, float>(1.3F);
    check_relaxation<clip<-0.1, 6>, float>();
}

TEST_CASE("curves have the shape that they state, and lie between their lines") {
    check_curve<sigmoid>(logistic);
    check_curve<tanh_>([](long double z) { return std::tanh(z); });
    check_curve<elu<1.5>>([](long double z) { return z < 0 ? 1.5L * std::expm1(z) : z; });
    check_curve<gelu>([](long double z) { return z * std::erfc(-z / std::sqrt(2.0L)) / 2; });
    check_curve<gelu_tanh>(
        [](long double z) { return z * logistic(1.5957691216057307118L * (z + (0.044715L * z * z * z))); });
    check_curve<silu>([](long double z) { return z * logistic(z); });
    check_curve<softplus>([](long double z) { return std::log1p(std::exp(z)); });
}

TEMPLATE_TEST_CASE("functions with a curvature for each range lie between their lines", "", sin_, cos_, exp_, log_,
                   sqrt_, reciprocal) {
    check_relaxation<TestType, float>();
    check_relaxation<TestType, double>(0.4);
}

TEST_CASE("tanh never passes 1, on any float near where it saturates") {
    float most = 0;
    for (float z = 6; z < 11; z = math::next_above(z)) { // NOLINT(bugprone-*): every float is meant
        most = std::max({most, math::tanh(z), -math::tanh(-z)});
    }
    CHECK(most == 1);
}
