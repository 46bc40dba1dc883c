// Activations on bytes.
// Technique: a byte has 256 values, so any activation, a user's included, is a table.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/quantize/steps/step.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace ctnn::detail::int8 {

template <class T, class Activation>
struct lookup {
    byte table[256]{};

    /// Where the activation is flat at an end of the range, as a sigmoid is, sums may as well saturate.
    static constexpr math::range sums_that_matter(const observed& seen) {
        const int8_encoding grid = spanning(seen.sums);
        const auto y = outputs_for(grid, seen.sums);
        const double negligible = seen.outputs.width() / 1024;
        std::size_t first = 0;
        std::size_t last = 255;
        while (first + 1 < last && math::absolute(y.at[first + 1] - y.at[0]) < negligible) {
            ++first;
        }
        while (first + 1 < last && math::absolute(y.at[last - 1] - y.at[255]) < negligible) {
            --last;
        }
        return {grid.value(static_cast<int>(first) - 128), grid.value(static_cast<int>(last) - 128)};
    }

    constexpr int8_encoding convert(const observed& seen, const int8_encoding& sums) {
        const int8_encoding output = spanning(with_zero(seen.outputs));
        const auto y = outputs_for(sums, seen.sums);
        for (std::size_t i = 0; i < 256; ++i) {
            table[i] = encoded(y.at[i], output);
        }
        return output;
    }

    [[gnu::always_inline]] constexpr byte operator()(byte sum) const { return table[sum + 128]; }

    constexpr void bounds(byte& lower, byte& upper, byte least_sum, byte most_sum) const {
        lower = upper = (*this)(least_sum);
        for (int sum = least_sum + 1; sum <= most_sum; ++sum) {
            lower = table[sum + 128] < lower ? table[sum + 128] : lower;
            upper = table[sum + 128] > upper ? table[sum + 128] : upper;
        }
    }

    friend constexpr bool operator==(const lookup&, const lookup&) = default;

private:
    static constexpr math::values<T, 256> outputs_for(const int8_encoding& sums, const math::range& seen) {
        math::values<T, 256> z;
        for (int q = -128; q < 128; ++q) { // Outside what was seen, a logarithm or a root may have no value.
            z.at[q + 128] = static_cast<T>(math::smaller(math::larger(sums.value(q), seen.lower), seen.upper));
        }
        return math::mapped(Activation::forward, z);
    }
};

/// After weighted sums these two need no table: the range of a ReLU begins at zero, so saturation does its work.
template <class Activation>
concept only_saturates = std::same_as<Activation, linear> || std::same_as<Activation, relu>;

struct saturation {
    static constexpr math::range sums_that_matter(const observed& seen) { return seen.outputs; }
    constexpr int8_encoding convert(const observed& /*seen*/, const int8_encoding& sums) { return sums; }
    [[gnu::always_inline]] constexpr byte operator()(byte sum) const { return sum; }

    constexpr void bounds(byte& lower, byte& upper, byte least_sum, byte most_sum) const {
        lower = least_sum;
        upper = most_sum;
    }

    friend constexpr bool operator==(const saturation&, const saturation&) = default;
};

template <class T, class Activation>
using activation_after_sums = std::conditional_t<only_saturates<Activation>, saturation, lookup<T, Activation>>;

/// An activation as a layer of its own.
template <class T, class Layer>
struct activation_step : step_defaults {
    lookup<T, typename Layer::activation> activation;

    constexpr int8_encoding convert(const auto& /*table*/, const observed& seen, const int8_encoding& source) {
        return activation.convert(seen, source);
    }

    constexpr void forward(byte* y, const byte* x) const {
        for (std::size_t i = 0; i < size; ++i) {
            y[i] = activation(x[i]);
        }
    }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t i = 0; i < size; ++i) {
            activation.bounds(y.lower[i], y.upper[i], x.lower[i], x.upper[i]);
        }
    }

    friend constexpr bool operator==(const activation_step&, const activation_step&) = default;

private:
    static constexpr std::size_t size = Layer::output.size();
};

} // namespace ctnn::detail::int8
