#include "fixed_point.hpp"

#include <bit>

namespace ctnn::importer::int8 {
namespace {

std::int64_t within_16_bits(std::int64_t x) { return std::clamp<std::int64_t>(x, -32768, 32767); }

// Ties round away from zero.
std::int64_t shifted_right(std::int64_t x, int places) {
    return places <= 0 ? x : (x + (std::int64_t{1} << (places - 1)) - (x < 0 ? 1 : 0)) >> places;
}

// By the upper 16 bits of the multiplier, and without the exponent. Ties round up.
std::int64_t roughly_times(std::int64_t x, const ratio& by) {
    const std::int64_t multiplier = within_16_bits((std::int64_t{by.multiplier} + 32768) >> 16);
    return ((x * multiplier) + 16384) >> 15;
}

} // namespace

byte_table hinge_table(const encoding& from, const encoding& to, double above, double below) {
    const ratio rising = ratio::of(above);
    ratio leaking = ratio::of(std::abs(below));
    leaking.multiplier = below < 0 ? -leaking.multiplier : leaking.multiplier;
    return byte_table([&](std::int32_t byte) {
        return std::int64_t{multiplied(byte - from.zero, byte >= from.zero ? rising : leaking)} + to.zero;
    });
}

byte_table hard_swish_table(const encoding& from, const encoding& to) {
    const float fine_scale = static_cast<float>(from.scale) / 128;
    const ratio to_output = ratio::of(fine_scale / static_cast<float>(to.scale));
    const ratio to_gate = ratio::of(fine_scale / (3.0F / 32768)); // 3 becomes 2^15.
    return byte_table([&](std::int32_t byte) {
        const std::int64_t fine = std::int64_t{byte - from.zero} * 128;
        const int doublings = std::max(to_gate.exponent, 0);
        const int last_doubling = std::min(doublings, 1); // It comes after the product.
        const std::int64_t product = roughly_times(within_16_bits(fine << (doublings - last_doubling)), to_gate);
        const std::int64_t centred = shifted_right(within_16_bits(product << last_doubling), -to_gate.exponent);
        const std::int64_t gated = ((centred + 32768) >> 1) * roughly_times(fine, to_output) / 32768;
        return shifted_right(gated << std::max(to_output.exponent, 0), -to_output.exponent) + to.zero;
    });
}

ratio mean_ratio(ratio between_scales, std::int64_t count) {
    const int places = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) - 1;
    const ratio each{static_cast<std::int32_t>((std::int64_t{between_scales.multiplier} << places) / count),
                     between_scales.exponent - places};
    return each.exponent < -31 ? ratio{} : each;
}

} // namespace ctnn::importer::int8
