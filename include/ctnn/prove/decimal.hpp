// A number in a compile error: the fewest digits that read back as it. `std::to_chars` is not constexpr for floats.
// Technique: it tries one more digit until the number reads back, in `long double` to keep its own rounding small.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/sentence.hpp>

#include <cstdint>
#include <limits>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
struct decimal {
    T number;

    constexpr void write_to(meta::sentence_writer& text) const {
        if (math::is_nan(number)) {
            text << "NaN";
        } else if (number < 0) {
            text << '-' << decimal{-number};
        } else if (!math::is_finite(number) || number == 0) {
            text << (number == 0 ? "0" : "infinity");
        } else {
            int exponent = 0; // Of the first digit.
            while (shifted(number, -exponent) >= 10) {
                ++exponent;
            }
            while (shifted(number, -exponent) < 1) {
                --exponent;
            }
            for (int places = -exponent;; ++places) {
                const auto digits = static_cast<std::uint64_t>((shifted(number, places) * 2) + 1) / 2;
                const wide read = shifted(static_cast<wide>(digits), -places);
                if (places + exponent + 1 == limits::max_digits10 ||
                    (read <= (limits::max)() && static_cast<T>(read) == number)) {
                    write(text, digits, places);
                    return;
                }
            }
        }
    }

private:
    using wide = long double;
    using limits = std::numeric_limits<T>;

    /// x times 10^places, in steps of powers that are exact.
    static constexpr wide shifted(wide x, int places) {
        for (int left = places < 0 ? -places : places; left > 0;) {
            wide power = 1;
            for (; left > 0 && power < 1e22L; --left) {
                power *= 10;
            }
            x = places < 0 ? x / power : x * power;
        }
        return x;
    }

    /// `digits` / 10^places
    static constexpr void write(meta::sentence_writer& text, std::uint64_t digits, int places) {
        for (; digits % 10 == 0; digits /= 10) {
            --places;
        }
        meta::sentence_writer spelt;
        const meta::sentence all = (spelt << digits).written();
        const auto count = static_cast<int>(all.size());
        const int exponent = count - 1 - places;
        const int whole = exponent < -4 || exponent > 8 ? 1 : exponent + 1; // The digits before the point.
        for (int i = whole > 0 ? 0 : whole - 1; i < count || i < whole; ++i) {
            text << (i == whole ? "." : "") << (i >= 0 && i < count ? all.text[i] : '0');
        }
        if (whole != exponent + 1) {
            text << 'e' << exponent;
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
