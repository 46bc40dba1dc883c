// Activations on bytes.
// Technique: a byte has 256 values, so any activation, a user's included, is a table.
#pragma once

#include <ctnn/math/curve.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Up to so many outputs of an activation get a table each. More would cost too much flash, and share one.
inline constexpr std::size_t most_separate_tables = 8;

/// A function of a byte. It keeps the extremes of each block of entries, so that `bounds` need not read them all.
class byte_table {
    static constexpr int block = 8;

public:
    /// What `bounds` costs the evaluator at most: two ends of a range entry by entry, and whole blocks between.
    static constexpr std::uint64_t bounds_effort = std::uint64_t{5} * ((2 * block) + (256 / block));

    constexpr void fill(const auto& outputs, const int8_encoding& encoding) {
        for (int i = 0; i < 256; ++i) {
            entries_[i] = encoded(outputs.at[i], encoding);
        }
        find_extremes();
    }

    template <class Field>
    static constexpr void for_each_field(auto& self, Field& field) {
        field(self.entries_);
        if constexpr (Field::reads) {
            self.find_extremes();
        }
    }

    [[gnu::always_inline]] constexpr byte operator()(byte x) const { return entries_[x + 128]; }

    constexpr void bounds(byte& lower, byte& upper, byte least_x, byte most_x) const {
        lower = upper = (*this)(least_x);
        for (int i = least_x + 129, run = 0; i <= most_x + 128; i += run) {
            run = i % block == 0 && i + block <= most_x + 129 ? block : 1;
            const byte least = run == 1 ? entries_[i] : least_[i / block];
            const byte most = run == 1 ? entries_[i] : most_[i / block];
            lower = least < lower ? least : lower;
            upper = most > upper ? most : upper;
        }
    }

    friend constexpr bool operator==(const byte_table&, const byte_table&) = default;

private:
    constexpr void find_extremes() {
        for (int i = 0; i < 256; ++i) {
            const byte entry = entries_[i];
            least_[i / block] = i % block == 0 || entry < least_[i / block] ? entry : least_[i / block];
            most_[i / block] = i % block == 0 || entry > most_[i / block] ? entry : most_[i / block];
        }
    }

    byte entries_[256]{};
    byte least_[256 / block]{};
    byte most_[256 / block]{};
};

/// An activation as one table for all channels, or as a table for each.
template <class T, class Activation, std::size_t Tables>
struct lookup {
    byte_table tables[Tables];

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

    /// `sums` may be `output` itself, whose encodings are then replaced.
    constexpr void convert(const layer_output& output, const encoded_tensor& sums) {
        for (std::size_t c = 0; c < Tables; ++c) {
            if (c < output.layout.count) {
                const auto y = outputs_for(sums.encoding_of(c * output.layout.stride), output.seen[c].sums);
                tables[c].fill(y, output.span(c));
            } else {
                tables[c] = tables[0];
            }
        }
    }

    [[gnu::always_inline]] constexpr byte operator()(byte sum, std::size_t channel) const {
        return tables[Tables == 1 ? 0 : channel](sum);
    }

    /// Over `Size` bytes, in channels that lie `Stride` apart. `y` may be `x`.
    template <std::size_t Size, std::size_t Stride>
    constexpr void apply(byte* y, const byte* x) const {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Size; ++i) {
            y[i] = tables[i / Stride % Tables](x[i]);
        }
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        for (auto& table : self.tables) {
            byte_table::for_each_field(table, field);
        }
    }

    constexpr void bounds(byte& lower, byte& upper, byte least_sum, byte most_sum, std::size_t channel) const {
        tables[Tables == 1 ? 0 : channel].bounds(lower, upper, least_sum, most_sum);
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

template <class Activation>
concept changes_nothing = math::shaped_as<Activation, math::hinge> && Activation::bounds.slope == 1;

/// After weighted sums a ReLU needs no table: its range begins at zero or above, so saturation does its work.
template <class Activation>
concept only_saturates =
    changes_nothing<Activation> || (math::shaped_as<Activation, math::hinge> && Activation::bounds.slope == 0);

struct saturation {
    static constexpr math::range sums_that_matter(const observed& seen) { return seen.outputs; }
    constexpr void convert(const layer_output& /*output*/, const encoded_tensor& /*sums*/) {}
    [[gnu::always_inline]] constexpr byte operator()(byte sum, std::size_t /*channel*/) const { return sum; }

    template <std::size_t Size, std::size_t Stride>
    [[gnu::always_inline]] constexpr void apply(byte* /*y*/, const byte* /*the same*/) const {}

    static constexpr void for_each_field(auto& /*self*/, auto& /*field*/) {}

    constexpr void bounds(byte& lower, byte& upper, byte least_sum, byte most_sum, std::size_t /*channel*/) const {
        lower = least_sum;
        upper = most_sum;
    }

    friend constexpr bool operator==(const saturation&, const saturation&) = default;
};

template <class T, class Activation, std::size_t Tables>
using activation_after_sums = std::conditional_t<only_saturates<Activation>, saturation, lookup<T, Activation, Tables>>;

/// An activation as a layer of its own.
template <class T, class Activation, std::size_t Size, bool PerChannel = false>
struct integer_activation : integer_layer_defaults {
    using per_channel = integer_activation<T, Activation, Size, Size <= most_separate_tables>;

    static constexpr bool rectifies = only_saturates<Activation> && !changes_nothing<Activation>;
    static constexpr std::size_t lookups = Size;
    static constexpr std::size_t tables = PerChannel ? Size : 1;
    static constexpr auto takes = PerChannel ? source_encodings::as_output : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {tables, 1}; }

    lookup<T, Activation, tables> activation;

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        activation.convert(output, source);
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        decltype(activation)::for_each_field(self.activation, field);
    }

    constexpr void forward(byte* y, const byte* x) const { activation.template apply<Size, 1>(y, x); }

    constexpr void bounds(byte_ranges y, byte_ranges x) const {
        for (std::size_t i = 0; i < Size; ++i) {
            activation.bounds(y.lower[i], y.upper[i], x.lower[i], x.upper[i], i);
        }
    }

    friend constexpr bool operator==(const integer_activation&, const integer_activation&) = default;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
