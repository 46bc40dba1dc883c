// The kernels of a block against their definitions, on each target that a program can choose. Operands lie on the heap
// with no room to spare, so that a sanitizer sees any load beyond them.
#include "../equal_bits/each_target.hpp"
#include "sequences.hpp"

#include <cstddef>
#include <memory>
#include <vector>

using namespace ctnn;
using namespace streaming;

namespace {

template <class T, std::size_t Neurons, std::size_t Channels, std::size_t Taps = 1, std::size_t Groups = 1>
void check_weighted_sums() {
    using window = definitions::step_window<Channels, Taps, Groups>;
    constexpr std::size_t steps = 35;
    math::random_numbers random(Neurons);
    const auto table = std::make_unique<math::table<T, window::inputs + 1, Neurons>>();
    for (auto& row : table->at) {
        for (T& weight : row.at) {
            weight = random.uniform(T(1));
        }
    }
    std::vector<std::vector<T>> inputs(Taps, std::vector<T>(steps * Channels));
    std::vector<const T*> taps;
    for (auto& tap : inputs) {
        for (T& number : tap) {
            number = random.uniform(T(1));
        }
        taps.push_back(tap.data());
    }
    std::vector<T> expected(steps * Neurons);
    std::vector<T> found(steps * Neurons);
    definitions::affine_of_steps<window>(expected.data(), *table, taps.data(), steps);
    kernels::affine_of_steps<window>(found.data(), *table, taps.data(), steps);
    CAPTURE(Neurons, Channels, Taps, Groups);
    CHECK(have_same_bits(found, expected));
}

} // namespace

TEST_CASE("the weighted sums of a block have the bits of their definition, however they fill registers") {
    on_each_target([] {
        check_weighted_sums<float, 16, 3, 3>();
        check_weighted_sums<float, 83, 2>();
        check_weighted_sums<float, 3, 25, 3>();
        check_weighted_sums<float, 8, 5, 2>(); // Two steps share a register,
        check_weighted_sums<double, 4, 4, 3>();
        check_weighted_sums<float, 1, 1, 19>(); // or each has a lane.
        check_weighted_sums<float, 1, 13>();
        check_weighted_sums<float, 10, 6, 2, 2>();
        check_weighted_sums<float, 21, 21, 2, 21>();
        return 0;
    });
}

TEST_CASE("recurrent layers stream at widths that fill no register, and past the nearest cache") {
    on_each_target([] {
        check_streams<network<input<length, 1>, gru<19>, lstm_with_cells<5>, rnn<7, relu>, dense<2>>>(0, 0);
        check_streams<
            network<input<length, 2>, named<"first", constant<100>>, from<"input", starting_from<"first", lstm<50>>>>>(
            0, 0);
        return 0;
    });
}
