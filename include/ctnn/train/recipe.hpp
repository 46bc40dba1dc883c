// How to train, and what comes of it.
// Technique: designated initialisers and class template argument deduction give named options, some of which choose
// types.
#pragma once

#include <ctnn/train/losses.hpp>
#include <ctnn/train/optimizers.hpp>
#include <ctnn/train/pruning.hpp>
#include <ctnn/train/schedules.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {

/// `training{.epochs = 100, .optimizer = adam{.rate = 0.01}, .batch = 16}`
template <concepts::optimizer Optimizer = sgd, concepts::loss Loss = squared_error,
          concepts::schedule Schedule = constant_rate, concepts::pruning Pruning = no_pruning>
struct training {
    std::size_t epochs = 100;
    Optimizer optimizer{};
    Loss loss{};
    std::size_t batch = 1; ///< The samples in an update's mean gradient. An epoch's last may have fewer.
    bool shuffle = true;
    std::uint64_t seed = 0; ///< Of the shuffle and of dropout.
    Schedule schedule{};
    double clip_norm = 0;     ///< A longer gradient is shortened to this length. 0 leaves it alone.
    std::size_t patience = 0; ///< Stops after so many epochs with no lower validation loss, at the best weights.
    Pruning pruning{};
};

enum class training_status : std::uint8_t {
    running,
    finished,
    stopped_early,
    diverged,
    no_samples,
    no_validation_set, ///< `patience` was set, with nothing to measure.
    bad_recipe,        ///< A batch of 0, a rate or `clip_norm` that is negative or not finite, or bad pruning.
    data_not_finite,
};

/// What a progress callback is told after each epoch.
struct epoch_report {
    std::size_t epoch = 0; ///< Counted from 1.
    std::size_t epochs = 0;
    double loss = 0;            ///< The mean over the epoch's samples, each taken as it was met.
    double validation_loss = 0; ///< At the epoch's end; 0 with no validation set.
};

/// The losses of a run, with no heap: every epoch's if there are at most 100, and otherwise evenly spaced ones.
class loss_history {
public:
    struct entry {
        std::size_t epoch;
        double loss;
        double validation_loss;
    };
    static constexpr std::size_t capacity = 100;

    CTNN_PER_TARGET constexpr void add(const epoch_report& report) {
        entries_[size_++] = {report.epoch, report.loss, report.validation_loss};
    }

    CTNN_PER_TARGET [[nodiscard]] constexpr std::size_t size() const { return size_; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const entry* begin() const { return entries_; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const entry* end() const { return entries_ + size_; }
    CTNN_PER_TARGET constexpr const entry& operator[](std::size_t i) const { return entries_[i]; }

private:
    entry entries_[capacity]{};
    std::size_t size_ = 0;
};

template <class Net>
struct training_result {
    Net network; ///< After divergence, the last weights that were seen to be finite.
    training_status status = training_status::running;
    std::size_t epochs = 0; ///< How many were completed.
    double loss = 0;        ///< Of the last of them.
    loss_history history{};

    CTNN_PER_TARGET constexpr explicit operator bool() const {
        return status == training_status::finished || status == training_status::stopped_early;
    }
};

namespace detail::inline CTNN_TARGET {

template <class Recipe>
inline constexpr bool is_recipe = false;
template <class Optimizer, class Loss, class Schedule, class Pruning>
inline constexpr bool is_recipe<training<Optimizer, Loss, Schedule, Pruning>> = true;

} // namespace detail::inline CTNN_TARGET

namespace concepts {

template <class Recipe>
concept recipe = detail::is_recipe<Recipe>;

} // namespace concepts
} // namespace ctnn
