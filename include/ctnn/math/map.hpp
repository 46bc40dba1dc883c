// Applies a formula over lanes to whole rows.
// Technique: a formula is a generic lambda, so one text is instantiated for a scalar, for a processor's register and
// for the evaluator's wide vector.
#pragma once

#include <ctnn/definitions/rows.hpp>
#include <ctnn/kernels/evaluator/rows.hpp>
#include <ctnn/kernels/scalar_core/rows.hpp>
#include <ctnn/kernels/simd/rows.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>

namespace ctnn::math::inline CTNN_TARGET {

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

/// `result[i] = formula(rows[i]...)`. The result may be one of the rows.
template <row Result, row... Rows>
[[gnu::always_inline]] CTNN_DETAIL_FLATTEN constexpr void map(Result&& result, const auto& formula,
                                                              const Rows&... rows) {
    static_assert(((Rows::count == std::remove_cvref_t<Result>::count) && ...), "map needs rows of one length");
    if (__builtin_is_constant_evaluated()) {
        kernels::in_compiler::map(result, formula, rows...);
    } else {
        kernels::on_processor::map(result, formula, rows...);
    }
}

/// The rows of a `lane_table` exist only in the compiler, and go straight to its kernel.
using kernels::evaluator::in_lanes::map;

/// The same, by value.
template <row Row>
[[gnu::always_inline]] constexpr auto mapped(const auto& formula, const Row& first, const auto&... more) {
    values<typename Row::value_type, Row::count> result;
    map(result, formula, first, more...);
    return result;
}

/// `map` over every row of tables of one size.
constexpr void map_rows(auto& result, const auto& formula, const auto&... tables) {
    for (std::size_t r = 0; r < result.rows; ++r) {
        map(result.at[r], formula, tables.at[r]...);
    }
}

} // namespace ctnn::math::inline CTNN_TARGET
