// Applies a formula over lanes to whole rows.
// Technique: one generic lambda is instantiated twice, for the evaluator's wide vector and for the processor's
// register.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/transfer.hpp>
#include <ctnn/math/values.hpp>

namespace ctnn::math {

inline constexpr auto unchanged = [](const auto& x) { return x; };
inline constexpr auto plus = [](const auto& a, const auto& b) { return a + b; };
inline constexpr auto minus = [](const auto& a, const auto& b) { return a - b; };
inline constexpr auto product = [](const auto& a, const auto& b) { return a * b; };

/// Zero for what is so small that its square would be denormal, and so slow on many processors.
inline constexpr auto flushed = []<class V>(const V& x) {
    constexpr double tiny = sizeof(element_of<V>) == 4 ? 0x1p-56 : 0x1p-500;
    if constexpr (std::is_class_v<V>) {
        if (surely_below(V(number<V, tiny>), magnitude(x))) [[likely]] {
            return x;
        }
    }
    return where(magnitude(x) < number<V, tiny>, V{}, x);
};

template <scalar T>
struct scaled_by {
    T factor;
    constexpr auto operator()(const auto& x) const { return x * factor; }
};

namespace detail {

template <class T, std::size_t Count, class... Rows>
[[gnu::flatten]] inline void map_blocks(values<T, Count>& result, const auto& formula, const Rows&... rows) {
    for_each_block<T, Count>([&](auto block)
                                 CTNN_DETAIL_FLATTEN { block.store(result.at, formula(block.load(rows.at)...)); });
}

} // namespace detail

/// `result[i] = formula(rows[i]...)`. The result may be one of the rows.
template <class Result, class... Rows>
CTNN_DETAIL_FLATTEN constexpr void map(Result& result, const auto& formula, const Rows&... rows) {
    if constexpr (lanes<Result>) {
        if constexpr (((sizeof(Rows) == sizeof(Result)) && ...)) { // Spares the evaluator a call for each row.
            result = formula(__builtin_bit_cast(Result, rows)...);
        } else {
            result = formula(detail::to_lanes(rows)...);
        }
    } else {
        static_assert(((lanes<Rows> || sizeof(Rows) == sizeof(Result)) && ...), "map needs rows of one length");
        if (__builtin_is_constant_evaluated()) {
            using padded = detail::padded<typename Result::value_type, Result::count>;
            result = __builtin_bit_cast(padded, formula(detail::to_lanes(rows)...)).row;
        } else if constexpr (!(lanes<Rows> || ...)) {
            detail::map_blocks(result, formula, rows...);
        }
    }
}

/// The same, by value.
template <scalar T, std::size_t Count>
CTNN_DETAIL_FLATTEN constexpr values<T, Count> mapped(const auto& formula, const values<T, Count>& first,
                                                      const auto&... more) {
    values<T, Count> result;
    map(result, formula, first, more...);
    return result;
}

/// `map` over every row of tables of one size.
constexpr void map_rows(auto& result, const auto& formula, const auto&... tables) {
    for (std::size_t r = 0; r < result.rows; ++r) {
        map(result.at[r], formula, tables.at[r]...);
    }
}

} // namespace ctnn::math
