// One example to learn from, and what counts as a data set.
// Technique: a concept asks only for `std::data` and `std::size`, so the core takes a vector without including one.
#pragma once

#include <ctnn/math/values.hpp>
#include <ctnn/meta/exactly.hpp>
#include <ctnn/meta/sentence.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

struct sample_input_wording {
    static constexpr meta::sentence check(std::size_t given, std::size_t wanted) {
        return meta::require(given == wanted, "this sample has ", meta::counted{given, "input"}, " but needs ", wanted);
    }
};

struct sample_target_wording {
    static constexpr meta::sentence check(std::size_t given, std::size_t wanted) {
        return meta::require(given == wanted, "this sample has ", meta::counted{given, "target"}, " but needs ",
                             wanted);
    }
};

} // namespace detail::inline CTNN_TARGET

/// Inputs and the outputs wanted for them, written `{{0, 1}, {1}}`.
template <std::size_t Inputs, std::size_t Targets, math::scalar T = float>
struct sample {
    using value_type = T;
    static constexpr std::size_t input_size = Inputs;
    static constexpr std::size_t target_size = Targets;

    std::array<T, Inputs> input{};
    std::array<T, Targets> target{};

    constexpr sample() = default;
    CTNN_PER_TARGET constexpr sample(const meta::exactly<T, Inputs, detail::sample_input_wording>& inputs,
                                     const meta::exactly<T, Targets, detail::sample_target_wording>& targets)
        : input(inputs), target(targets) {}

    /// Here to be refused: the target was omitted.
    template <std::size_t Given>
    CTNN_PER_TARGET constexpr sample(const T (& /*inputs*/)[Given]) {
        static_assert(meta::accepted<detail::sample_target_wording::check(0, Targets)>{});
    }

    friend constexpr bool operator==(const sample&, const sample&) = default;
};

/// The index of the largest score. A lone score gives 1 above `threshold`, and otherwise 0.
template <math::scalar T, std::size_t Count>
CTNN_PER_TARGET constexpr std::size_t class_of(const std::array<T, Count>& scores, double threshold = 0.5) {
    if constexpr (Count == 1) {
        return static_cast<double>(scores[0]) > threshold ? 1 : 0;
    } else {
        return math::index_of_largest(__builtin_bit_cast(math::values<T, Count>, scores).at);
    }
}

namespace detail::inline CTNN_TARGET {

template <class T>
inline constexpr bool is_sample = false;
template <std::size_t Inputs, std::size_t Targets, class T>
inline constexpr bool is_sample<sample<Inputs, Targets, T>> = true;

template <class Rows>
using sample_of = std::remove_cvref_t<decltype(*std::data(std::declval<const Rows&>()))>;

/// The number of rows where the type tells it, and otherwise `std::dynamic_extent`.
template <class Rows>
inline constexpr std::size_t row_count = decltype(std::span(std::declval<const Rows&>()))::extent;

template <class T>
inline constexpr const char* scalar_name = sizeof(T) == 4 ? "float" : "double";

/// Why `Net` cannot read the inputs of such samples.
template <class Net, class Sample>
inline constexpr meta::sentence input_complaint =
    meta::require(Sample::input_size == Net::input_size, "the samples have ",
                  meta::counted{Sample::input_size, "input"}, " but the network takes ", Net::input_size) |
    meta::require(std::is_same_v<typename Sample::value_type, typename Net::value_type>, "the samples hold ",
                  scalar_name<typename Sample::value_type>, " but the network computes in ",
                  scalar_name<typename Net::value_type>);

} // namespace detail::inline CTNN_TARGET

namespace concepts {

template <class T>
concept sample = detail::is_sample<T>;

/// Any contiguous range of samples: an array, a span, an imported `data_set`, at run time a vector.
template <class Rows>
concept data = sample<detail::sample_of<Rows>> && requires(const Rows& rows) { std::size(rows); };

} // namespace concepts
} // namespace ctnn
