// The three ways to train: a plain call, a chain of constant expressions, and a chain of declarations.
// All run the same job, and reach the same bits.
// Technique: a variable template is evaluated once for each set of arguments, so naming `trained<...>` again costs
// nothing.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/meta/stages.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/recipe.hpp>
#include <ctnn/train/split.hpp>
#include <ctnn/train/training_job.hpp>

#include <concepts>
#include <cstdint>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <bool InLanes, class Net, class Recipe>
constexpr training_result<Net> train_to_end(const Net& start, const auto& rows, const Recipe& recipe, auto& progress) {
    meta::boxed<training_job<Net, Recipe, InLanes>> job(start, rows, recipe);
    while (!job.value.done()) {
        job.value.advance(~std::uint64_t{0}, progress);
    }
    return job.value.result();
}

struct training_kind {
    static constexpr const char* as_declarations = "use CTNN_TRAINED";
    static constexpr const char* as_build_step = "use the CMake function ctnn_train()";

    template <concepts::network Net, concepts::training_data Rows, concepts::recipe Recipe>
    static constexpr auto start(const Net& net, const Rows& rows, const Recipe& recipe) {
        using job = training_job<Net, Recipe, true>;
        if constexpr (training_complaint<Net, Rows, Recipe>.empty()) { // GCC pays for each class around the weights.
            return job(net, rows, recipe);
        } else {
            return checked_job<job, training_complaint<Net, Rows, Recipe>>{{net, rows, recipe}};
        }
    }

    /// Carries a mistake in the arguments out to the user's line, where the backtrace is short.
    template <class Job, meta::sentence Complaint>
    struct checked_job : Job {
        [[nodiscard]] constexpr meta::sentence complaint() const { return Complaint | Job::complaint(); }
    };
};

} // namespace detail::inline CTNN_TARGET

/// Trains at run time, or in one constant expression if the job is short. `progress` hears of each epoch.
template <concepts::network Net, concepts::training_data Rows, concepts::recipe Recipe,
          std::invocable<const epoch_report&> Progress = detail::no_progress>
CTNN_PER_TARGET [[nodiscard]] constexpr training_result<Net> train(const Net& start, const Rows& rows,
                                                                   const Recipe& recipe, Progress progress = {}) {
    static_assert(meta::accepted<detail::training_complaint<Net, Rows, Recipe>>{});
    if (__builtin_is_constant_evaluated()) {
        return detail::train_to_end<true>(start, rows, recipe, progress);
    }
    return detail::train_to_end<false>(start, rows, recipe, progress);
}

/// The whole result of training in the compiler, history included. Divergence is a compile error.
template <const auto& Start, const auto& Rows, const auto& Recipe>
inline constexpr auto training_run =
    meta::staged_result<meta::named_plan<detail::training_kind, Start, Rows, Recipe>, meta::template_stages>::value;

/// The network, trained in the compiler.
template <const auto& Start, const auto& Rows, const auto& Recipe>
inline constexpr auto trained =
    meta::staged_result<meta::named_plan<detail::training_kind, Start, Rows, Recipe>, meta::template_stages>::value
        .network;

} // namespace ctnn

/// `CTNN_TRAINED(name, start, rows, recipe);` defines the network `name`, for jobs too long for `trained<>`.
#define CTNN_TRAINED(name, ...)                                                                                        \
    CTNN_DETAIL_STAGES(name##_ctnn_stages, ::ctnn::detail::training_kind, __VA_ARGS__)                                 \
    inline constexpr auto name =                                                                                       \
        ::ctnn::meta::staged_result<name##_ctnn_stages::plan, ::ctnn::meta::declared_stages>::value.network
