// The extremes, the mean and the variance of each input of a data set, or of each target.
// Technique: the sums are in double, and of each row's difference from the first, so a feature that lies far from zero
// or drifts in order loses nothing (the shifted algorithm of Chan, Golub and LeVeque, 1983).
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/limits.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// A NaN in `b` or `c` is passed over.
template <bool Larger>
inline constexpr auto extreme_of = [](const auto& a, const auto& b, const auto& c) {
    const auto first = math::where(Larger ? b > a : b < a, b, a);
    return math::where(Larger ? c > first : c < first, c, first);
};

/// `Part` points to a sample's `input` or to its `target`.
template <class T, std::size_t Size, auto Part>
struct column_extremes {
    static constexpr meta::least_cost row_cost{56, 280};

    math::values<T, Size> low{}, high{};

    constexpr explicit column_extremes(const auto& samples) {
        if (!samples.empty()) {
            math::detail::copy(low, samples[0].*Part);
            high = low;
        }
        // Two rows a turn, which halves the calls that the evaluator counts.
        const auto* const rows = samples.data();
        for (std::size_t i = 1, count = samples.size(); i < count; i += 2) {
            const math::values_view<const T, Size> x{(rows[i].*Part).data()};
            const math::values_view<const T, Size> y{(rows[i + 1 < count ? i + 1 : i].*Part).data()};
            math::map(low, extreme_of<false>, low, x, y);
            math::map(high, extreme_of<true>, high, x, y);
        }
    }
};

template <class T, std::size_t Size, auto Part>
struct column_moments {
    static constexpr meta::least_cost row_cost{(Size < 64 ? 64 : 96) + (sizeof(T) == 4 ? 0 : 56), 300 + (30 * Size)};
    using wide = math::values<double, Size>;

    /// The mean is in multiples of `scale`, and the variance of its square. That is a power of two near the feature's
    /// size, so that no square of a double overflows or vanishes.
    wide scale{}, mean{}, variance{};

    constexpr explicit column_moments(const auto& samples) {
        for (double& one : scale.at) {
            one = 1;
        }
        if constexpr (sizeof(T) == sizeof(double)) {
            const meta::boxed<column_extremes<T, Size, Part>> extremes(samples);
            for (std::size_t i = 0; i < Size; ++i) {
                const double size = math::range{extremes.value.low[i], extremes.value.high[i]}.magnitude();
                const auto exponent = __builtin_bit_cast(std::uint64_t, size) & 0x7FF0'0000'0000'0000;
                scale[i] = exponent == 0 ? 1 : __builtin_bit_cast(double, exponent);
            }
        }
        if (!samples.empty()) {
            add_up(samples);
        }
    }

private:
    static constexpr auto add_differences = [](const auto& sum, const auto& x, const auto& y, const auto& origin) {
        return sum + (x - origin) + (y - origin);
    };
    static constexpr auto add_squares = [](const auto& sum, const auto& x, const auto& y, const auto& origin) {
        return sum + (x - origin) * (x - origin) + (y - origin) * (y - origin);
    };

    constexpr void add_up(const auto& samples) {
        meta::boxed<std::array<wide, 3>> room;
        auto& [first, x, y] = room.value;
        const auto* const rows = samples.data();
        widen(first, (rows[0].*Part).data());
        // The first row adds nothing, so it can stand in for the partner that a last row lacks.
        for (std::size_t i = 1, size = samples.size(); i < size; i += 2) {
            widen(x, (rows[i].*Part).data());
            widen(y, (rows[i + 1 < size ? i + 1 : 0].*Part).data());
            math::map(mean, add_differences, mean, x, y, first);
            math::map(variance, add_squares, variance, x, y, first);
        }
        const auto count = static_cast<double>(samples.size());
        for (std::size_t i = 0; i < Size; ++i) {
            const double offset = math::quotient(mean[i], count);
            variance[i] = math::larger(math::quotient(variance[i], count) - math::times(offset, offset), 0);
            mean[i] = first[i] + offset;
        }
    }

    /// A short row takes Clang's evaluator one statement.
    constexpr void widen(wide& x, const T* row) const {
        if constexpr (Size <= 1024) {
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                x = {(sizeof(T) == sizeof(double) ? row[I] / scale.at[I] : row[I])...};
            }(std::make_index_sequence<Size>{});
        } else {
            for (std::size_t i = 0; i < Size; ++i) {
                x.at[i] = row[i] / scale.at[i];
            }
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
