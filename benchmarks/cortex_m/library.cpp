// The benchmark's networks in ctnn.
#include <ctnn/ctnn.hpp>

#include <new>

namespace {

using namespace ctnn;

using sigmoid_4_6_3 = mlp<4, 6, 3>;
using relu_64_32_10 = network<input<64>, dense<32, relu>, dense<10>>;
using tanh_16_64_64_4 = network<input<16>, dense<64, tanh_>, dense<64, tanh_>, dense<4>>;
using relu_13_21_7 = network<input<13>, dense<21, relu>, dense<7>>;
using relu_5_50_50_5 = network<input<5>, dense<50, relu>, dense<50, relu>, dense<5>>;
using conv_2x8x8_8x3x3 = network<input<2, 8, 8>, conv<8, sliding{.size = 3}, relu>, flatten, dense<4>>;
using gru_8x4_16 = network<input<8, 4>, gru<16>, last_step>;

constexpr auto original = CASE::random(1);

#if defined(INT8_ON_BYTES) || defined(INT8_ON_FLOATS)
constexpr auto in_int8 = [] {
    math::random_numbers random(1);
    sample<CASE::input_size, 1> rows[8];
    for (auto& row : rows) {
        for (float& x : row.input) {
            x = random.uniform(1.0F);
        }
    }
    return quantize(original, rows);
}();
#endif

#if defined(INT8_ON_BYTES)
constexpr auto net = in_int8.integers;
#elif defined(INT8_ON_FLOATS)
constexpr auto& net = in_int8;
#elif defined(GIVEN) // A network from a header that the command line includes.
constexpr auto& net = GIVEN;
#else
constexpr auto& net = original;
#endif

using net_type = std::remove_cvref_t<decltype(net)>;

} // namespace

extern "C" void infer(const void* input, void* output) {
    new (output) net_type::output_type(net(*static_cast<const net_type::input_type*>(input)));
}
