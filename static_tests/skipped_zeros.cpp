// A long job in the compiler skips the inputs that are zero. `step` skips nothing, and both must reach the same bits.
#include <ctnn/ctnn.hpp>

#include <limits>

using namespace ctnn;

namespace {

template <class T>
using reader = basic_network<T, input<21>, dense<19, relu>, dense<17>>;

/// The first eight inputs are zero, one of them -0, and so are half of the rest.
template <class T>
constexpr sample<21, 17, T> picture(std::uint64_t seed) {
    math::random_numbers random(seed);
    sample<21, 17, T> row;
    for (std::size_t i = 8; i < row.input.size(); ++i) {
        row.input[i] = random.below(2) == 0 ? 0 : random.uniform(T(2));
    }
    row.input[1] = -T(0);
    row.target[random.below(17)] = 1;
    return row;
}

template <class T>
constexpr bool trains_as_it_steps(const reader<T>& start) {
    const sample<21, 17, T> rows[] = {picture<T>(1), {}, picture<T>(2)};
    const sgd descent{.rate = 0.125};
    auto stepped = start;
    for (const auto& row : rows) {
        stepped = step(stepped, row, descent);
    }
    return train(start, rows, training{.epochs = 1, .optimizer = descent, .shuffle = false}).network == stepped &&
           stepped != start;
}

static_assert(trains_as_it_steps(reader<float>::random(1)));
static_assert(trains_as_it_steps(reader<double>::random(2)));

// A weight of -0 turns into +0 even where its input is zero.
static_assert(trains_as_it_steps([] {
    auto net = reader<float>::random(3);
    auto parameters = net.parameters();
    for (std::size_t neuron = 0; neuron < 19; ++neuron) {
        parameters[neuron * 21] = -0.0F;
    }
    return net.set_parameters(parameters) ? net : reader<float>{};
}()));

// A NaN among the inputs is reported, as it is with no zeros.
constexpr auto with_a_nan = [] {
    sample<21, 17> rows[] = {picture<float>(1)};
    rows[0].input[9] = std::numeric_limits<float>::quiet_NaN();
    return train(reader<float>::random(1), rows, training{.epochs = 1}).status;
}();
static_assert(with_a_nan == training_status::data_not_finite);

/// Whether zeros may still be skipped after a step whose inputs and deltas include these.
constexpr bool still_skips(float input, float delta) {
    using row = math::evaluator_lanes<float, 32>;
    int looks_left = 1;
    float x[9]{input};
    row table[10]{};
    const bool skips = kernels::evaluator::has_zeros_to_skip(row{input}, looks_left);
    kernels::evaluator::many_inputs<float, float, 9>{x, x, skips}.add_to(table, row{delta}, looks_left,
                                                                         std::make_index_sequence<9>{});
    return looks_left != 0;
}

// Zero times infinity is not zero, so skipping ends long before a number could overflow.
static_assert(still_skips(1e6F, -1e6F) && !still_skips(-1e13F, 1) && !still_skips(1, 1e13F));

} // namespace
