// The ranges of a network's outputs over a box, from one pass of the prover's bounds with no splitting.
// Technique: the limits round inwards, since an output is itself a float and cannot lie between two.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/prove/box.hpp>
#include <ctnn/prove/lowering.hpp>
#include <ctnn/prove/region_bounds.hpp>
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
    static_assert(meta::accepted<detail::float_complaint<T>>{});
    detail::require_fit_for_compiler<Net>();

    constexpr detail::proof_sizes sizes = detail::lowered<Net>::sizes_for(0);
    const meta::boxed<detail::lowered<Net>> lowered(net);
    meta::boxed<meta::zeroed<detail::pool_memory<detail::region_bounds<T>, sizes>>> memory;
    auto plain = detail::plain_box<T, Net::input_size>::of(inputs);
    detail::region_bounds<T> work;
    work.net = lowered.value.view();
    detail::pools attached = memory.value.attach();
    work.take_from(attached, sizes);
    if (plain.complaint().empty()) {
        work.forget({plain.lower, plain.upper});
        work.need_all(true);
        work.begin({plain.lower, plain.upper}, detail::tightening::exact);
        while (work.state == detail::bounds_state::unfinished) {
            work.advance(~std::uint64_t{0});
        }
    }

    const bool bounded = work.state == detail::bounds_state::bounded;
    box<Net::output_size, T> outputs{std::array<T, Net::output_size>{}, std::array<T, Net::output_size>{}};
    for (std::size_t i = 0; i < Net::output_size; ++i) {
        const math::range& value = work.value[work.net.output_at[i]];
        outputs.lower[i] = bounded ? math::rounded_up<T>(value.lower) : -math::infinity<T>;
        outputs.upper[i] = bounded ? math::rounded_down<T>(value.upper) : math::infinity<T>;
    }
    return outputs;
}

} // namespace ctnn
