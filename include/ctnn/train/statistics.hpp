// The extremes, the mean and the variance of each input of a data set.
// Technique: the sums are in double, and of each row's difference from the first, so a feature that lies far from zero
// or drifts in order loses nothing (the shifted algorithm of Chan, Golub and LeVeque, 1983).
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

template <class T, std::size_t Size>
struct input_extremes {
    static constexpr meta::least_cost row_cost{40, 400 + (20 * Size)};

    math::values<T, Size> low{}, high{};

    constexpr explicit input_extremes(const auto& samples) {
        for (const auto& row : samples) {
            const auto x = __builtin_bit_cast(math::values<T, Size>, row.input);
            if (&row == samples.data()) {
                low = high = x;
            }
            math::map(low, [](const auto& a, const auto& b) { return math::where(b < a, b, a); }, low, x);
            math::map(high, [](const auto& a, const auto& b) { return math::where(b > a, b, a); }, high, x);
        }
    }
};

template <class T, std::size_t Size>
struct input_moments {
    static constexpr meta::least_cost row_cost{sizeof(T) == 4 ? 48 : 90, 600 + (40 * Size)};
    using wide = math::values<double, Size>;

    /// The mean is in multiples of `scale`, and the variance of its square. That is a power of two near the feature's
    /// size, so that no square of a double overflows or vanishes.
    wide scale{}, mean{}, variance{};

    constexpr explicit input_moments(const auto& samples) {
        for (double& one : scale.at) {
            one = 1;
        }
        if constexpr (sizeof(T) == sizeof(double)) {
            const input_extremes<T, Size> extremes(samples);
            for (std::size_t i = 0; i < Size; ++i) {
                const double size = math::range{extremes.low[i], extremes.high[i]}.magnitude();
                const auto exponent = __builtin_bit_cast(std::uint64_t, size) & 0x7FF0'0000'0000'0000;
                scale[i] = exponent == 0 ? 1 : __builtin_bit_cast(double, exponent);
            }
        }
        if (!samples.empty()) {
            add_up(samples);
        }
    }

private:
    constexpr void add_up(const auto& samples) {
        wide first;
        wide x;
        widen(first, samples[0].input.data());
        for (const auto& row : samples) {
            widen(x, row.input.data());
            math::map(
                mean, [](const auto& sum, const auto& v, const auto& origin) { return sum + (v - origin); }, mean, x,
                first);
            math::map(
                variance,
                [](const auto& sum, const auto& v, const auto& origin) { return sum + (v - origin) * (v - origin); },
                variance, x, first);
        }
        const auto count = static_cast<double>(samples.size());
        for (std::size_t i = 0; i < Size; ++i) {
            const double offset = math::quotient(mean[i], count);
            variance[i] = math::larger(math::quotient(variance[i], count) - math::times(offset, offset), 0);
            mean[i] = first[i] + offset;
        }
    }

    /// A short row takes Clang's evaluator one statement.
    constexpr void widen(wide& x, const T* input) const {
        if constexpr (Size <= 1024) {
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                x = {(sizeof(T) == sizeof(double) ? input[I] / scale.at[I] : input[I])...};
            }(std::make_index_sequence<Size>{});
        } else {
            for (std::size_t i = 0; i < Size; ++i) {
                x.at[i] = input[i] / scale.at[i];
            }
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
