// The one order in which ctnn adds numbers up. Floating-point addition is not associative, so the order fixes the bits.
// Technique: the terms go in groups of eight, which a processor can add side by side whatever its vector width.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

/// How many terms are added up before their sum joins the total.
inline constexpr std::size_t group_size = 8;

/// term(0) + ... + term(count - 1), for at least one term: left to right within each group, then group by group.
/// The first group takes what is left over, so ten terms give (t0 + t1) + (t2 + t3 + ... + t9).
constexpr auto ordered_sum(std::size_t count, const auto& term) {
    decltype(term(0)) total{};
    for (std::size_t i = 0; i < count;) {
        const bool is_first = i == 0;
        auto group = term(i);
        while ((count - ++i) % group_size != 0) {
            group = added(group, term(i));
        }
        total = is_first ? group : added(total, group);
    }
    return total;
}

namespace detail {

constexpr std::size_t first_group_size(std::size_t count) { return ((count - 1) % group_size) + 1; }

} // namespace detail
} // namespace ctnn::math::inline CTNN_TARGET
