#include "layers/suite.hpp"

#include <ctnn/io/spelling.hpp>
#include <ctnn/layers/sparse.hpp>

#include <array>
#include <cstddef>

namespace sparse_tests {

using namespace ctnn;

// The first band reads inputs 0 and 2, the second nothing, and the third, which has one neuron, input 1.
using tiny = network<input<3>, sparse<5, kept_blocks<2, 0b010'000'101>, relu>>;
constexpr tiny by_hand{{.weights = {{1, 2, 3}, {-4, 5, 99}}, .biases = {{10, 30, 50}, {20, -40, 99}}}};
static_assert(tiny::parameter_count == 12 && tiny::multiply_adds == 6);
static_assert(by_hand({1, 10, 100}) == std::array<float, 5>{211, 516, 30, 0, 80});

constexpr auto ranges = output_ranges(by_hand, box<3>{{0, 0, 0}, {1, 1, 1}});
static_assert(ranges.lower[1] <= 16 && ranges.lower[1] > 15.99F && ranges.upper[1] >= 25 && ranges.upper[1] < 25.01F);
static_assert(ranges.lower[2] <= 30 && ranges.upper[2] >= 30 && ranges.upper[2] - ranges.lower[2] < 1e-4F);

/// Bands of 11, 0 and 3 blocks, the last partly filled; then more bands than are unrolled, on a sequence.
template <class T>
using mixed = suite::harness<T, input<2, 11>, sparse<19, kept_blocks<8, 0x8440'07FF, 1>, silu>,
                             sparse<3, kept_blocks<1, 0x8007'FFFF, 0x0100'0040>, tanh_>,
                             sparse<65, kept_blocks<1, 0x2492'4927, 0, 0, 0, 0, 0, 5>>>;

TEST_CASE("sparse layers pass the suite") {
    suite::check_network<mixed<double>>();
    suite::check_compile_time_equals_run_time<mixed<float>>();
}

TEST_CASE("a header spells a sparse layer in full") {
    CHECK(io::spelling<sparse<5, kept_blocks<2, 0xFFFF'FFFF, 1>, leaky_relu<0.2>>>::text() ==
          "ctnn::sparse<5, ctnn::kept_blocks<2, 4294967295, 1>, ctnn::leaky_relu<0.2>>");
}

} // namespace sparse_tests
