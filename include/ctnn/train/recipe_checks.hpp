// Whether a recipe can be followed, and the sentence for a run that failed.
// Technique: what types decide is a variable template, which `static_assert` reads. What values decide is a status,
// which serves at run time too, and becomes a sentence only when someone asks.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/pruner.hpp>
#include <ctnn/train/recipe.hpp>
#include <ctnn/train/split.hpp>
#include <ctnn/train/tape.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

constexpr const auto& training_rows(const auto& rows) {
    if constexpr (is_split<std::remove_cvref_t<decltype(rows)>>) {
        return rows.training;
    } else {
        return rows;
    }
}

template <class Net, class Rows>
inline constexpr meta::sentence rows_complaint = data_complaint<Net, Rows>;

/// There may be no validation rows, but their type must suit the network.
template <class Net, class Training, class Validation>
inline constexpr meta::sentence rows_complaint<Net, split_data<Training, Validation>> =
    data_complaint<Net, Training> |
    meta::require(data_complaint<Net, sample_of<Validation>>.empty(), "in the validation rows, ",
                  data_complaint<Net, sample_of<Validation>>);

template <class Net, class Rows, class Recipe>
inline constexpr meta::sentence training_complaint =
    rows_complaint<Net, Rows> | loss_complaint<Net, decltype(Recipe::loss)> | gradient_complaint<typename Net::graph> |
    meta::require(!is_magnitude_pruning<decltype(Recipe::pruning)> || prunable_weights<typename Net::graph> > 0,
                  "pruning needs a dense layer that learns, but this network has none");

template <class Pruning>
constexpr bool is_valid_pruning(const Pruning& pruning) {
    if constexpr (is_magnitude_pruning<Pruning>) {
        return pruning.is_valid();
    }
    return true;
}

constexpr training_status first_status(const auto& recipe, std::size_t samples, std::size_t validation_samples) {
    using enum training_status;
    const auto is_setting = [](double value) { return math::is_within(value, 1e30) && value >= 0; };
    if (recipe.batch == 0 || !is_setting(recipe.optimizer.rate) || !is_setting(recipe.clip_norm) ||
        !is_valid_pruning(recipe.pruning)) {
        return bad_recipe;
    }
    if (samples == 0) {
        return no_samples;
    }
    if (recipe.patience > 0 && validation_samples == 0) {
        return no_validation_set;
    }
    return recipe.epochs == 0 ? finished : running;
}

/// Empty unless the status is a failure. The run stopped at `epoch` and `sample`, both counted from 1.
constexpr meta::sentence why_it_failed(training_status status, const auto& recipe, std::size_t epoch,
                                       std::size_t sample) {
    using enum training_status;
    return meta::require(status != diverged, "training diverged in epoch ", epoch,
                         ": lower the rate, scale the inputs or set clip_norm") |
           meta::require(status != no_samples, "the data set has 0 samples, but needs at least 1") |
           meta::require(status != no_validation_set, "a patience of ", recipe.patience,
                         " needs validation rows: train on a split") |
           meta::require(is_valid_pruning(recipe.pruning), "pruning needs 0 <= share < 1 and 0 <= start <= end <= 1") |
           meta::require(status != bad_recipe, "the batch must be at least 1, and the rate and clip_norm at least 0") |
           meta::require(status != data_not_finite, "sample ", sample, " holds a number that is not finite");
}

} // namespace ctnn::detail::inline CTNN_TARGET
