// Reads an int8 network from the lists of numbers in a header. docs/int8-format.md says what they hold.
// Technique: each layer names its fields once, in `for_each_field`, which serves this reader and io/int8_header.hpp.
// The lists are in a plain order and the compiler packs them, so kernels can change while stored headers stay.
#pragma once

#include <ctnn/definitions/int8.hpp>
#include <ctnn/meta/target.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace ctnn {

/// Marks the arguments of an `int8_network` as stored int8 format 1.
struct stored_int8 {};

namespace detail::inline CTNN_TARGET::int8 {

/// Not constexpr, so that its name is the compiler's error.
[[noreturn]] inline void the_stored_numbers_do_not_fit_this_int8_network() { __builtin_trap(); }

/// Fills a store of weights. `row(input, half)` points to a whole number for each neuron, and need stay valid only
/// until the next call with that half. It gives zeros for an input past the last.
template <class Weights>
constexpr void fill_weights(Weights& weights, const auto& row) {
    for (std::size_t pair = 0; pair < Weights::pairs; ++pair) {
        const auto* low = row(Weights::input_of(pair, 0), 0);
        weights.set_pair(pair, low, row(Weights::input_of(pair, 1), 1));
    }
}

template <class Number>
class field_reader {
public:
    static constexpr bool reads = true;

    constexpr field_reader(const Number* first, std::size_t count) : next_(first), left_(count) {}

    static constexpr void require(bool fits) {
        if (!fits) {
            the_stored_numbers_do_not_fit_this_int8_network();
        }
    }

    /// A number, or an array of them, that must lie from `least` to `most`.
    template <class Field>
    constexpr void operator()(Field& field, double least = -128, double most = 127) {
        if constexpr (std::is_array_v<Field>) {
            const Number* given = take(std::extent_v<Field>);
            bool fits = true;
            for (auto& one : field) {
                fits = fits && *given >= least && *given <= most;
                one = static_cast<std::remove_extent_t<Field>>(*given++);
            }
            require(fits);
        } else {
            const Number given = *take(1);
            require(given >= least && given <= most);
            field = static_cast<Field>(given);
        }
    }

    template <class Weights>
    constexpr void weights(Weights& store) {
        const Number* given = take(Weights::inputs * Weights::neurons);
        const Number zeros[Weights::neurons]{};
        fill_weights(store, [&](std::size_t input, std::size_t /*half*/) {
            return input < Weights::inputs ? given + (input * Weights::neurons) : zeros;
        });
    }

    constexpr void finish() const { require(left_ == 0); }

private:
    constexpr const Number* take(std::size_t count) {
        require(count <= left_);
        left_ -= count;
        next_ += count;
        return next_ - count;
    }

    const Number* next_;
    std::size_t left_;
};

template <class Part, class Number>
constexpr void read_fields(Part& part, std::initializer_list<Number> list) {
    field_reader<Number> reader(list.begin(), list.size());
    Part::for_each_field(part, reader);
    reader.finish();
}

/// A multiplier of 0 stands for a ratio that is too small to matter.
template <class Field>
constexpr void settle_ratio(auto& multiplier, auto& exponent, bool may_be_large) {
    if constexpr (Field::reads) {
        if (multiplier == 0) {
            multiplier = definitions::ratio{}.multiplier;
            exponent = definitions::ratio{}.exponent;
        }
        // TFLite divides a mean's multiplier by the count, which may halve it.
        Field::require(may_be_large ? multiplier >= 1 << 29 : multiplier >= 1 << 30 && exponent < 0);
    }
}

template <class Rescaling, class Field>
constexpr void rescaling_fields(Rescaling& by, Field& field) {
    field(by.biases, -definitions::largest_bias, definitions::largest_bias);
    field(by.multipliers, 0, INT32_MAX);
    field(by.exponents, -31, definitions::ratio::most_exponent);
    field(by.zero);
    for (std::size_t n = 0; n < std::extent_v<decltype(by.multipliers)>; ++n) {
        settle_ratio<Field>(by.multipliers[n], by.exponents[n], Rescaling::has_large_ratios);
    }
}

} // namespace detail::inline CTNN_TARGET::int8
} // namespace ctnn
