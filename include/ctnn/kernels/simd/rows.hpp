// The operations on rows, on a processor with vectors.
// Technique: `flatten` inlines a formula and all that it calls, so its constants stay in registers along the row.
#pragma once

#include <ctnn/definitions/rows.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/kernels/simd/transpose.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET::simd {

/// No store can change a copy of a formula, so the numbers that it holds may stay in registers.
template <class Formula>
using unaliased = std::conditional_t<std::is_trivially_copy_constructible_v<Formula> && sizeof(Formula) <= 64, Formula,
                                     const Formula&>;

/// For a kernel that has chosen its registers. GCC inlines a formula's wide instructions only if all between is
/// `always_inline`.
template <std::size_t Bytes, std::size_t Count, bool Flat = false, class T, class Formula>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN inline void map_with(T* to, const Formula& formula, const auto*... from) {
    const unaliased<Formula> own = formula;
    for_each_block<T, Count, Bytes, Flat>([&](auto block) __attribute__((always_inline)) CTNN_DETAIL_FLATTEN {
        block.store(to, math::applied(own, block.load(from)...));
    });
}

template <class Result>
[[gnu::flatten]] inline void map(Result& result, const auto& formula, const auto&... rows) {
    using T = typename Result::value_type;
    constexpr std::size_t length = Result::count * sizeof(T);
    const auto on = [&formula](T* to, const auto*... from) __attribute__((always_inline)) {
        with_registers<widest, (length > 32 ? length : 0)>(
            [=, &formula] CTNN_DETAIL_KERNEL(Size) { simd::map_with<Size, Result::count>(to, formula, from...); });
    };
    on(result.at, rows.at...);
}

template <class Row>
[[gnu::always_inline]] inline auto sum(const Row& x) {
    const auto group = [&]<std::size_t Count>(terms<Count>, std::size_t first) __attribute__((always_inline)) {
        auto total = x.at[first];
        repeat<true>(1, Count, 1, [&](std::size_t k) __attribute__((always_inline)) {
            total = math::added(total, x.at[first + k]);
        });
        return total;
    };
    return sum_of_groups<Row::count, (Row::count <= 64)>(group);
}

/// `total`, plus a group of products for each lane of the narrowest register. Each lane adds up one group.
template <class T, std::size_t... Lane>
[[gnu::always_inline]] inline T plus_groups(T total, const T* a, const T* b, std::index_sequence<Lane...> /*lanes*/) {
    using part = block<T, sizeof...(Lane), sizeof...(Lane)>;
    const auto turned = [&](std::size_t first) __attribute__((always_inline)) {
        return transposed(panel<typename part::lanes, Lane...>{
            {(part{Lane * math::group_size}.load(a + first) * part{Lane * math::group_size}.load(b + first))...}});
    };
    const auto head = turned(0);
    auto groups = (... + head.at[Lane]);
    repeat<true>(part::width, math::group_size, part::width, [&](std::size_t first) __attribute__((always_inline)) {
        const auto next = turned(first);
        groups = (groups + ... + next.at[Lane]);
    });
    ((total = math::added(total, T{groups.numbers[Lane]})), ...);
    return total;
}

template <class Row>
[[gnu::always_inline]] inline auto dot(const Row& a, const auto& b) {
    using T = typename Row::value_type;
    constexpr std::size_t lanes = 16 / sizeof(T);
    constexpr std::size_t span = lanes * math::group_size;
    constexpr std::size_t head = Row::count < 64 ? Row::count : ((Row::count - 1) % span) + 1;
    math::values<T, head> products;
    const auto product = [](const auto& left, const auto& right)
                             __attribute__((always_inline)) { return left * right; };
    simd::map_with<math::register_bytes, head, !math::prefers_small_code>(products.at, product, a.at, b.at);
    T total = simd::sum(products);
    if constexpr (head < Row::count) {
        const T* second = b.at;
        asm("" : "+r"(second)); // GCC would piece each register together from those that it has just stored.
        repeat<false>(head, Row::count, span, [&](std::size_t i) __attribute__((always_inline)) {
            total = simd::plus_groups(total, a.at + i, second + i, std::make_index_sequence<lanes>{});
        });
    }
    return total;
}

} // namespace ctnn::kernels::inline CTNN_TARGET::simd
