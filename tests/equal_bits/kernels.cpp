// Each run-time kernel against plain loops in the documented order, on shapes that reach every way of filling
// registers. Operands lie on the heap with no room to spare, so that a sanitizer sees any load beyond them.
#include "../quantize/kernel_cases.hpp"
#include "each_target.hpp"

#include <ctnn/ctnn.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

namespace {

using namespace ctnn;

math::random_numbers numbers(1);
int failures = 0;

void check(bool right, const char* what, std::size_t inputs, std::size_t columns) {
    if (!right) {
        std::printf("%s is wrong for %zu by %zu\n", what, inputs, columns);
        ++failures;
    }
}

template <class T, class Whole>
std::unique_ptr<Whole> drawn() {
    std::vector<T> flat(sizeof(Whole) / sizeof(T));
    std::ranges::generate(flat, [] { return numbers.uniform(T(2)); });
    auto whole = std::make_unique<Whole>();
    std::memcpy(static_cast<void*>(whole.get()), flat.data(), sizeof(Whole));
    return whole;
}

/// Left to right in groups of eight with a shorter group first, then group by group.
template <class T>
[[gnu::noinline]] T ordered_dot(const T* a, std::size_t stride, const T* b, std::size_t count) {
    T total = 0;
    T group = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const volatile T product = a[i * stride] * b[i];
        group += product;
        if ((count - i) % 8 == 1) {
            total += std::exchange(group, T(0));
        }
    }
    return total;
}

template <class T, std::size_t Inputs, std::size_t Columns>
void check_products() {
    using table = math::table<T, Inputs + 1, Columns>;
    const auto weights = drawn<T, table>();
    const auto x = drawn<T, math::values<T, Inputs>>();
    const auto delta = drawn<T, typename table::row>();
    const auto y = std::make_unique<typename table::row>();
    const auto dx = std::make_unique<math::values<T, Inputs>>();
    const auto moved = std::make_unique<table>(*weights);
    math::affine<0, Inputs>(*y, *weights, *x, math::unchanged);
    math::affine_input_gradient<0>(*dx, *weights, *delta);
    math::add_affine_gradient<0, Inputs>(*moved, *x, *delta);

    const T* flat = reinterpret_cast<const T*>(weights.get());
    bool forward = true, backward = true, update = true;
    for (std::size_t i = 0; i <= Inputs; ++i) {
        backward &= i == Inputs || dx->at[i] == ordered_dot(weights->at[i].at, 1, delta->at, Columns);
        for (std::size_t c = 0; c < Columns; ++c) {
            const volatile T change = delta->at[c] * (i < Inputs ? x->at[i] : 1);
            update &= moved->at[i][c] == weights->at[i][c] + change;
            forward &= i < Inputs || y->at[c] == ordered_dot(flat + c, Columns, x->at, Inputs) + weights->at[i][c];
        }
    }
    check(forward, "the weighted sum", Inputs, Columns);
    check(backward, "the input's gradient", Inputs, Columns);
    check(update, "the table's gradient", Inputs, Columns);
}

template <class Net>
void check_batch() {
    const auto net = Net::random(1);
    const auto inputs = drawn<typename Net::value_type, std::array<typename Net::input_type, 64>>();
    std::vector<typename Net::output_type> outputs(64);
    net.predict(*inputs, outputs);
    check(std::ranges::equal(*inputs, outputs, {}, net), "a batch", Net::input_size, Net::output_size);
}

/// The evaluator has kernels of its own, which take no short cuts.
template <const auto& Net>
void check_against_the_compiler(const char* what) {
    using net = std::remove_cvref_t<decltype(Net)>;
    static constexpr auto input = [] {
        typename net::input_type x;
        math::random_numbers random(2);
        std::ranges::generate(x, [&] { return random.uniform(4.0F); });
        x[x.size() / 2] *= x.size() > 64 ? 1e12F : 1; // Too large for a vector of integers.
        return x;
    }();
    constexpr auto expected = Net(input);
    auto hidden = std::make_unique<net>(Net);
    asm("" : : "r"(hidden.get()) : "memory");
    check((*hidden)(input) == expected, what, net::input_size, net::output_size);
}

template <std::size_t Inputs, std::size_t Neurons, class Activation = linear>
constexpr auto in_int8 = [] {
    math::random_numbers random(3);
    sample<Inputs, Neurons> rows[2];
    for (auto& row : rows) {
        std::ranges::generate(row.input, [&] { return random.uniform(3.0F); });
    }
    return quantize(network<input<Inputs>, dense<Neurons, Activation>>::random(1), rows);
}();

template <tensor_shape In, sliding Window>
void check_depthwise() {
    constexpr auto is_right = kernel_cases::convolution_is_right<In, Window, In.along(0), In.along(0)>;
    check(is_right({math::random_numbers(1)}) && is_right({math::random_numbers(2), true}), "an int8 depthwise filter",
          In.along(1), In.along(2));
}

constexpr auto bands_of_4 = network<input<5>, sparse<22, kept_blocks<4, 0x2A5B'0C6B>, tanh_>>::random(1);
constexpr auto bands_of_8 = network<input<5>, sparse<19, kept_blocks<8, 0x2C6B>, sigmoid>>::random(1);
constexpr auto bands_of_16 = network<input<5>, sparse<41, kept_blocks<16, 0x6C2B>, relu>>::random(1);

template <class... Layers>
constexpr auto windowed = network<Layers...>::random(1);

constexpr network<input<2, 3, 5>, scale_shift<1>, prelu<0>> by_channel{
    {.weights = {2, -3, 0.7F}, .biases = {1, 0.1F, -5}}, {.weights = {0.3F, -2}}};

/// A NaN wins a window from any place in it, and a window of negative zeros has the mean 0.
template <class Input, class Largest, class Mean>
void check_special_numbers() {
    using largest = network<Input, Largest>;
    bool right = true;
    for (std::size_t i = 0; i < largest::input_size; ++i) {
        auto x = drawn<float, typename largest::input_type>();
        (*x)[i] = std::numeric_limits<float>::quiet_NaN();
        right &= std::ranges::count_if(largest{}(*x), math::is_nan<float>) == 1;
    }
    typename largest::input_type zeros;
    zeros.fill(-0.0F);
    right &= std::ranges::none_of(network<Input, Mean>{}(zeros), [](float y) { return std::signbit(y); });
    check(right, "pooling a NaN or -0", largest::input_size, largest::output_size);
}

/// Clamping and flushing are skipped unless some lane needs them, which must make no difference to the others.
void check_lanes_keep_apart(const auto& formula, float outlier, const char* what) {
    bool right = true;
    for (int step = -640; step <= 640; ++step) {
        math::values<float, 16> calm;
        std::ranges::fill(calm.at, static_cast<float>(step) / 16);
        auto disturbed = calm;
        disturbed.at[1] = outlier;
        right &= math::mapped(formula, calm).at[0] == math::mapped(formula, disturbed).at[0];
    }
    check(right, what, 16, 1);
}

/// The prover's sums, at widths that leave each remainder.
void check_picked_rows() {
    const auto rows = drawn<float, math::values<float, 3UL * 136>>();
    const definitions::row_pick picks[] = {{.row = 2, .factor = 0.3}, {.row = 0, .factor = -1.7}};
    for (std::size_t width = 8; width <= 136; width += 8) {
        std::vector<double> given(width, 0.1);
        std::vector<double> wanted(width, 0.1);
        kernels::on_processor::add_picked_rows<definitions::row_sum::added>(given.data(), rows->at, width, picks, 2);
        definitions::add_picked_rows<definitions::row_sum::added>(wanted.data(), rows->at, width, picks, 2);
        check(given == wanted, "a sum of picked rows", 2, width);
    }
}

/// A user's activation whose parts cannot be inlined, so that lanes, masks and bits pass between two targets.
struct in_parts {
    template <class V>
    [[gnu::noinline]] static constexpr auto is_small(const V& z) {
        const auto is_above = z > -1;
        const auto is_below = z <= 2;
        return is_above & is_below;
    }
    template <class V>
    [[gnu::noinline]] static constexpr auto leading_bits(const V& z) {
        auto bits = math::bits_of<V>(z) >> 12U;
        bits <<= 12U;
        return bits;
    }
    template <class V>
    [[gnu::noinline]] static constexpr V curve(const V& z, const V& shift) {
        return z * z + shift;
    }

    static constexpr auto forward = []<class V>(const V& z) {
        return math::where(is_small(z), curve(z, math::tanh(z)), V(leading_bits(z)));
    };
    static constexpr auto backward = [](const auto& dy, const auto& /*z*/) { return dy; };
};

/// The first kernel to run finds the target, though that be in a static initialiser.
[[maybe_unused]] const bool ran_before_main = (check_products<float, 9, 50>(), true);

int check_all() {
    check_products<float, 1, 1>();
    check_products<float, 35, 1>();
    check_products<float, 99, 1>();
    check_products<float, 3, 2>();
    check_products<float, 6, 3>();
    check_products<float, 17, 5>();
    check_products<float, 23, 10>();
    check_products<float, 2, 15>();
    check_products<float, 9, 50>();
    check_products<float, 66, 20>();
    check_products<float, 17, 43>();
    check_products<float, 9, 385>();
    check_products<double, 5, 1>();
    check_products<double, 80, 1>();
    check_products<double, 9, 3>();
    check_products<double, 3, 45>();

    check_batch<mlp<1, 7, 3>>();
    check_batch<network<input<13>, named<"x", dense<5>>, dense<5, relu>, add<"x">, dense<2>, softmax>>();
    check_batch<basic_network<double, input<3>, dense<9>>>();

    check_against_the_compiler<in_int8<37, 66>>("int8");
    check_against_the_compiler<in_int8<5, 37, tanh_>>("int8");
    check_against_the_compiler<in_int8<67, 11>>("int8");
    check_depthwise<shape_of<2, 3, 43>, sliding{.size = 3, .padding = 1}>();
    check_depthwise<shape_of<3, 7, 5>, sliding{.size = 3, .padding = 1}>();
    check_depthwise<shape_of<2, 9, 7>, sliding{.size = {3, 2}, .stride = 2, .same = true}>();
    check_against_the_compiler<bands_of_4>("a sparse layer");
    check_against_the_compiler<bands_of_8>("a sparse layer");
    check_against_the_compiler<bands_of_16>("a sparse layer");
    check_against_the_compiler<windowed<input<1>, sparse<515, kept_blocks<8, 0x2A5B'0C6B, 0xF00F, 1>>>>("many bands");
    check_against_the_compiler<windowed<input<2, 3>, gru<21>>>("a recurrent layer");
    check_against_the_compiler<windowed<input<2, 3>, lstm_with_cells<5>>>("a recurrent layer");

    constexpr sliding uneven{.size = {2, 3}, .stride = {3, 2}, .padding = 1, .dilation = {2, 1}};
    check_against_the_compiler<windowed<input<2, 10, 13>, conv<4, uneven, linear, 2>>>("a convolution");
    check_against_the_compiler<windowed<input<1, 70>, conv<2, sliding{.size = 4, .stride = 3}>>>("a convolution");
    check_against_the_compiler<windowed<input<3, 4, 4>, conv<5, uneven, tanh_>>>("a convolution");
    check_against_the_compiler<by_channel>("a layer with parameters for each channel");
    check_against_the_compiler<windowed<input<2, 10, 13>, max_pool<uneven>>>("max pooling");
    check_against_the_compiler<windowed<input<3, 4, 5, 39>, average_pool<sliding{.size = 2}>>>("average pooling");
    check_against_the_compiler<windowed<input<2, 19>, average_pool<sliding{.size = 3, .padding = 1}>>>(
        "average pooling");
    check_against_the_compiler<windowed<input<99, 3, 7>, global_average_pool>>("global pooling");
    check_special_numbers<input<32, 4, 16>, max_pool<sliding{.size = 2}>, average_pool<sliding{.size = 2}>>();
    check_special_numbers<input<187, 11>, global_max_pool, global_average_pool>();

    check_lanes_keep_apart(math::sigmoid, 1e3F, "the sigmoid");
    check_lanes_keep_apart(math::tanh, -1e3F, "tanh");
    check_lanes_keep_apart(math::exp, -1e3F, "exp");
    check_lanes_keep_apart([](const auto& x) { return math::sqrt(math::magnitude(x)); }, 1e-40F, "sqrt");
    check_lanes_keep_apart(math::flushed, 1e-30F, "flushing");

    check_against_the_compiler<windowed<input<9>, dense<29, in_parts>, in_parts>>("a user's activation");
    check_picked_rows();
    return std::exchange(failures, 0);
}

} // namespace

int main() { return on_each_target(check_all); }
