// The ranges of a network's outputs over a box, from one pass of the prover's bounds with no splitting.
// Technique: the limits round inwards, since an output is itself a float and cannot lie between two.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/prove/box.hpp>
#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/crown.hpp>
#include <ctnn/prove/strict_floats.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>

namespace ctnn {

/// A box that holds the output for every input in `inputs`. If an overflow or a NaN cannot be ruled out, or `inputs` is
/// empty or infinite, every limit is infinite.
template <concepts::provable Net>
CTNN_PER_TARGET [[nodiscard]] constexpr auto
output_ranges(const Net& net, const box<Net::input_size, typename Net::value_type>& inputs) {
    using T = typename Net::value_type;
    using circuit_type = detail::circuit_of<Net>;
    static_assert(meta::accepted<detail::float_complaint<T>>{});

    const meta::boxed<circuit_type> lowered(net);
    const circuit_type& circuit = lowered.value;
    const auto plain = detail::plain_box<T, Net::input_size>::of(inputs);
    meta::boxed<meta::zeroed<detail::crown<circuit_type>>> room;
    detail::crown<circuit_type>& work = room.value;
    if (plain.complaint().empty()) {
        work.forget();
        work.begin(circuit, plain, true);
        while (work.state == detail::crown_state::unfinished) {
            work.advance(circuit, ~std::uint64_t{0});
        }
    }

    const bool bounded = work.state == detail::crown_state::bounded;
    box<Net::output_size, T> outputs{std::array<T, Net::output_size>{}, std::array<T, Net::output_size>{}};
    for (std::size_t i = 0; i < Net::output_size; ++i) {
        const math::range& value = work.value[circuit_type::first_output + i];
        outputs.lower[i] = bounded ? math::rounded_up<T>(value.lower) : -math::infinity<T>;
        outputs.upper[i] = bounded ? math::rounded_down<T>(value.upper) : math::infinity<T>;
    }
    return outputs;
}

} // namespace ctnn
