// Trains networks of several sizes at several rates, and returns the smallest that is good enough.
// Technique: a type computed from values. The job's result is a constant, so its winner can index a Hana tuple.
#pragma once

#include <ctnn/meta/stages.hpp>
#include <ctnn/train/search_job.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {

/// One starting network for each size: `hidden_sizes<2, 4>([](auto n) { return mlp<13, n, 3>::random(1); })`.
template <std::size_t... Size>
    requires(sizeof...(Size) > 0)
CTNN_PER_TARGET [[nodiscard]] constexpr auto hidden_sizes(const auto& make) {
    return search_candidates<decltype(make(std::integral_constant<std::size_t, Size>{}))...>{
        {Size...}, boost::hana::make_basic_tuple(make(std::integral_constant<std::size_t, Size>{})...)};
}

namespace detail::inline CTNN_TARGET {

struct search_kind {
    static constexpr const char* as_declarations = "use CTNN_SEARCHED";
    static constexpr const char* as_build_step = "try fewer sizes, rates or epochs";

    template <class... Nets, class Training, class Validation, std::size_t Rates, class Recipe>
        requires(Rates > 0)
    static constexpr auto start(const search_candidates<Nets...>& starts, const split_data<Training, Validation>& rows,
                                const search_goal<Rates, Recipe>& goal) {
        return search_job<split_data<Training, Validation>, search_goal<Rates, Recipe>, Nets...>(starts, rows, goal);
    }
};

template <class Staged>
inline constexpr auto search_outcome = Staged::value.template outcome<Staged::value.winner()>();

} // namespace detail::inline CTNN_TARGET

/// The search, run in the compiler. `Rows` is a split. It is a compile error if no network reaches the goal.
template <const auto& Starts, const auto& Rows, const auto& Goal>
inline constexpr auto searched = detail::search_outcome<
    meta::staged_result<meta::named_plan<detail::search_kind, Starts, Rows, Goal>, meta::template_stages>>;

} // namespace ctnn

/// `CTNN_SEARCHED(name, starts, rows, goal);` defines the result `name`, for searches too long for `searched<>`.
#define CTNN_SEARCHED(name, ...)                                                                                       \
    CTNN_DETAIL_STAGES(name##_ctnn_stages, ::ctnn::detail::search_kind, __VA_ARGS__)                                   \
    inline constexpr auto name = ::ctnn::detail::search_outcome<                                                       \
        ::ctnn::meta::staged_result<name##_ctnn_stages::plan, ::ctnn::meta::declared_stages>>
