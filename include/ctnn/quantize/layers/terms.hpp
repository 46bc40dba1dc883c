// Any layer that lists its outputs as sums of terms, in integers.
// Technique: each output keeps a list of places and 16-bit weights, as a sparse matrix does in the ELLPACK format.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/quantize/layers/activation.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

inline constexpr meta::sentence hinge_complaint =
    meta::require(false, "it has no int8 form, since its terms have a hinge and not an activation");

/// Lists a layer's terms for parameters that are all 1.
template <class Node>
constexpr bool trial_meets_hinge() {
    struct : no_listing {
        bool met = false;
        constexpr void set_hinge(std::size_t /*output*/, double /*slope*/) { met = true; }
    } sums;
    typename Node::table ones{};
    if constexpr (Node::has_table) {
        for (auto& row : ones.at) {
            for (auto& parameter : row.at) {
                parameter = 1;
            }
        }
    }
    terms_of<Node>::list(ones, sums);
    return sums.met;
}

/// Only a short trial is made. A hinge that it misses stops the build when the layer is converted.
template <class Node>
concept shows_hinge = concepts::lists_terms<Node> && Node::result::size * terms_of<Node>::terms <= 32'768 &&
                      std::bool_constant<trial_meets_hinge<Node>()>::value;

/// `Places` is the `end_to_end` of its sources. With `ReadsFeatures` they are lists, whose numbers may differ in unit.
template <class Node, class Places, bool ReadsFeatures, bool PerChannel = false>
class integer_terms : public integer_layer_defaults {
    using T = typename Node::result::values::value_type;
    using activation = activation_of<Node>;
    static constexpr std::size_t size = Node::result::size;
    static constexpr std::size_t terms = terms_of<Node>::terms == 0 ? 1 : terms_of<Node>::terms;
    static constexpr std::size_t encodings = PerChannel ? size : 1;
    static constexpr bool separable =
        only_saturates<activation> ? Node::layer::output.rank == 1 : size <= most_separate_tables;

    /// As `recoding` has, unless so many terms would then overflow.
    static constexpr std::size_t largest_weight = terms <= 1024 ? 4096 : definitions::largest_sum / 128 / terms;

public:
    using per_channel = integer_terms<Node, Places, ReadsFeatures, separable>;

    static constexpr meta::sentence complaint =
        meta::require(terms <= definitions::most_int8_inputs, "an output has ", terms,
                      " terms, but its 32-bit sum holds at most ", definitions::most_int8_inputs);
    static constexpr std::uint64_t extra_effort = std::uint64_t{16} * size * terms;
    static constexpr std::size_t tables = only_saturates<activation> ? 0 : encodings;
    static constexpr std::size_t lookups = tables == 0 ? 0 : size;
    static constexpr auto takes = ReadsFeatures ? source_encodings::per_number : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) { return {encodings, 1}; }

    constexpr void convert(const layer_output& output, const auto& table, const auto&... source) {
        const auto meaning_at = [&](std::size_t wanted, std::size_t index) {
            meaning found{};
            std::size_t position = 0;
            ((found = position++ == wanted ? source(index) : found), ...);
            return found;
        };
        meta::boxed<float_sums> room;
        listing<decltype(meaning_at)> sums{room.value.at, meaning_at};
        terms_of<Node>::list(table, sums);

        const std::size_t count = output.layout.count;
        for (std::size_t c = 0; c < count; ++c) {
            double unit = 0;
            for (std::size_t i = c; i < size; i += count) {
                unit = math::larger(unit, room.value.at[i].unit);
            }
            const math::range range = activation_.sums_that_matter(output.seen[c]);
            output.encodings[c] =
                spanning(output.holds_zero && tables == 0 ? with_zero(range) : range, unit / most_ratio);
        }
        for (std::size_t i = 0; i < size; ++i) {
            room.value.at[i].to_integers(sums_[i], to_bytes_, i, output.encodings[i % count]);
        }
        activation_.convert(output, output);
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        for (auto& sum : self.sums_) {
            for (auto& one : sum.at) {
                field(one.place, 0, Places::size - 1);
                field(one.weight, -double{largest_weight}, largest_weight);
            }
        }
        rescaling_fields(self.to_bytes_, field);
        decltype(activation_)::for_each_field(self.activation_, field);
    }

    constexpr void forward(byte* y, const auto*... x) const {
        const byte* const sources[] = {x...};
        for (std::size_t i = 0; i < size; ++i) {
            y[i] = output(i, [&](std::size_t place) { return byte_at(sources, place); });
        }
    }

    [[nodiscard]] constexpr byte output(std::size_t i, const auto& source_byte) const {
        std::int32_t total = 0;
        for (const term& one : sums_[i].at) {
            total += one.weight * source_byte(one.place);
        }
        return activation_(kernels::requantize(total, to_bytes_, i), i);
    }

    constexpr void bounds(byte_ranges y, std::same_as<byte_ranges> auto... x) const {
        const byte* const lower[] = {x.lower...};
        const byte* const upper[] = {x.upper...};
        for (std::size_t i = 0; i < size; ++i) {
            std::int32_t least = 0;
            std::int32_t most = 0;
            for (const term& one : sums_[i].at) {
                least += one.weight * byte_at(one.weight < 0 ? upper : lower, one.place);
                most += one.weight * byte_at(one.weight < 0 ? lower : upper, one.place);
            }
            activation_.bounds(y.lower[i], y.upper[i], kernels::requantize(least, to_bytes_, i),
                               kernels::requantize(most, to_bytes_, i), i);
        }
    }

    friend constexpr bool operator==(const integer_terms&, const integer_terms&) = default;

private:
    template <class, std::size_t>
    friend struct layer_operations;

    struct term {
        typename Places::place place = 0;
        std::int16_t weight = 0;

        constexpr bool operator==(const term&) const = default;
    };

    struct output_sum {
        term at[terms];

        constexpr bool operator==(const output_sum&) const = default;
    };

    /// One output, as the float layer lists it.
    struct float_sum {
        struct {
            typename Places::place place;
            byte anchor;
            double per_level; ///< What the term gains where its byte rises by 1.
        } at[terms]{};
        std::size_t count = 0;
        double bias = 0;
        double at_anchors = 0; ///< The terms' total where every byte is at its anchor.
        double unit = 0;       ///< The least that a weight of 1 can be worth.

        constexpr void to_integers(output_sum& sum, rescaling<size>& by, std::size_t n, const int8_encoding& to) const {
            const double worth = math::larger(unit, to.scale * least_ratio);
            sum = {};
            std::int32_t anchors = 0;
            for (std::size_t k = 0; k < count; ++k) {
                sum.at[k] = {at[k].place, static_cast<std::int16_t>(nearest(math::quotient(at[k].per_level, worth)))};
                anchors += sum.at[k].weight * at[k].anchor;
            }
            rescale_to(by, n, worth, bias + at_anchors - math::times(worth, static_cast<double>(anchors)), to);
        }
    };

    struct float_sums {
        float_sum at[size]{};
    };

    template <class Meanings>
    struct listing {
        float_sum* sums;
        const Meanings& meaning_at;

        constexpr void add(std::size_t output, std::size_t source, std::size_t index, double weight) {
            float_sum& sum = sums[output];
            // A term that has no room or no finite weight is left out. The comparison then judges what that loses.
            if (sum.count < terms && math::is_finite(weight)) {
                const meaning input = meaning_at(source, index);
                const double per_level = math::times(weight, input.scale);
                sum.at[sum.count++] = {Places::place_of(source, index), input.anchor, per_level};
                sum.at_anchors += math::times(weight, input.value);
                sum.unit = math::larger(sum.unit, math::quotient(math::absolute(per_level), double{largest_weight}));
            }
        }

        constexpr void set_bias(std::size_t output, double bias) { sums[output].bias = bias; }

        /// Compiled only for a layer that calls it.
        constexpr void set_hinge(std::size_t /*output*/, double /*slope*/) {
            static_assert(
                meta::accepted<meta::require(sizeof(Meanings) == 0, "layer ", Node::index, ": ", hinge_complaint)>{});
        }
    };

    [[gnu::always_inline]] static constexpr byte byte_at(const byte* const* sources, std::size_t place) {
        if constexpr (Places::sources == 1) {
            return sources[0][place];
        } else {
            const auto from = Places::origin_of(place);
            return sources[from.source][from.index];
        }
    }

    output_sum sums_[size];
    rescaling<size> to_bytes_;
    [[no_unique_address]] activation_after_sums<T, activation, encodings> activation_;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
