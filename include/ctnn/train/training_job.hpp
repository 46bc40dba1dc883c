// Training as a value that can stop after any sample and go on later.
// Technique: all that a loop would keep on the stack is a member, so that one run can span many constant expressions.
#pragma once

#include <ctnn/math/random.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/descent.hpp>
#include <ctnn/train/pruner.hpp>
#include <ctnn/train/recipe.hpp>
#include <ctnn/train/recipe_checks.hpp>
#include <ctnn/train/split.hpp>
#include <ctnn/train/standard_loss.hpp>
#include <ctnn/train/tape.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

struct no_progress {
    constexpr void operator()(const epoch_report& /*report*/) const {}
};

/// With `InLanes`, for constant expressions alone. The rows must outlive the job.
template <class Net, class Recipe, bool InLanes>
class training_job {
    using graph = typename Net::graph;
    using T = typename Net::value_type;
    using optimizer = decltype(Recipe::optimizer);
    using loss = training_loss<Net, decltype(Recipe::loss)>;
    using sample = sample_for<Net>;
    using tables = tables_of<graph, InLanes>;
    using walk = tape<graph, InLanes>;
    using enum training_status;
    using pruning = decltype(Recipe::pruning);
    using pruner = typename pruner_for<graph, InLanes, pruning>::type;
    static constexpr bool prunes = is_magnitude_pruning<pruning>;

public:
    template <class Rows>
    constexpr training_job(const Net& start, const Rows& rows, const Recipe& recipe)
        : recipe_(recipe), criterion_(loss_for(start, recipe.loss)),
          rows_(samples_for<Net>(training_rows(rows)).data()), count_(samples_for<Net>(training_rows(rows)).size()),
          order_(count_), random_(recipe.seed), descent_(start), result_{start} {
        if constexpr (is_split<Rows>) {
            validation_ = samples_for<Net>(rows.validation);
            validation_count_ = validation_.size();
        }
        if constexpr (InLanes && !prunes) {
            looks_for_zeros_ =
                in_place_ && chain_may_skip_zeros<graph>(descent_.weights) ? kernels::evaluator::most_vain_looks : 0;
        }

        result_.status = first_status(recipe_, count_, validation_count_);
        if (result_.status == running) {
            begin_epoch();
        }
    }

    [[nodiscard]] constexpr bool done() const { return result_.status != running; }
    [[nodiscard]] constexpr const training_result<Net>& result() const { return result_; }

    [[nodiscard]] constexpr std::uint64_t effort() const {
        std::uint64_t each_epoch = done() ? 0 : (count_ + validation_count_) * sample_effort();
        if constexpr (prunes) {
            each_epoch += done() ? 0 : pruner::pruning_effort;
        }
        return (recipe_.epochs - result_.epochs) * each_epoch;
    }

    /// Works through about `budget` of effort, and at least one sample.
    template <class Progress = no_progress>
    constexpr void advance(std::uint64_t budget, Progress&& progress = {}) {
#ifdef __clang__ // It computes a NaN only under this condition, and the job must see one to report divergence.
        if constexpr (InLanes) {
            return __builtin_constant_p(0) ? work(budget, progress) : void();
        }
#endif
        work(budget, progress);
    }

    [[nodiscard]] constexpr meta::sentence complaint() const {
        return why_it_failed(result_.status, recipe_, result_.epochs + 1, position_ + 1);
    }

private:
    /// Weights are checked, and kept to fall back on, after at least this many samples.
    static constexpr std::size_t checkpoint_spacing = 1024;
    /// An epoch whose loss is this many times the first's has diverged, though no number has overflowed yet.
    static constexpr double loss_growth_limit = 1e9;
    static constexpr double loss_limit = divergence_limit<T>;

    constexpr void work(std::uint64_t budget, auto& progress) {
        meta::boxed<walk> room;
        walk& tape = room.value;
        for (std::uint64_t left = done() ? 0 : (budget / sample_effort()) + 1;
             left != 0 && result_.status == running;) {
            if constexpr (prunes) {
                if (pruned_epochs_ == result_.epochs) {
                    // A stage has no room for both pruning and a full share of samples, so pruning waits for a new one.
                    const std::uint64_t cost = pruner::pruning_effort / sample_effort();
                    if (InLanes && cost > left && left <= budget / sample_effort()) {
                        return;
                    }
                    pruner_.prune(descent_.weights, recipe_.pruning.share_in(++pruned_epochs_, recipe_.epochs));
                    left -= cost < left ? cost : left;
                    continue;
                }
            }
            if (position_ < count_) {
                const std::size_t samples =
                    count_ - position_ < left ? count_ - position_ : static_cast<std::size_t>(left);
                learn(tape, position_ + samples);
                left -= samples;
            } else if (position_ < count_ + validation_count_) {
                tape.noise.active = false;
                lesson<tables, sample, loss, false> held_out{descent_.weights, descent_.gradient, criterion_, 0,
                                                             &validation_[position_++ - count_]};
                tape.test(held_out);
                validation_loss_ += held_out.value;
                --left;
            } else {
                end_epoch(progress);
            }
        }
    }

    /// Weights from before pruning was complete are no result, however well they validate.
    [[nodiscard]] constexpr bool best_is_pruned() const {
        if constexpr (prunes) {
            return recipe_.pruning.share_in(best_epoch_, recipe_.epochs) == recipe_.pruning.share;
        }
        return true;
    }

    [[nodiscard]] constexpr std::uint64_t sample_effort() const {
        constexpr std::uint64_t update = sweep_effort<graph>(optimizer::moments == 0 ? 4 : 40 * optimizer::moments);
        constexpr std::uint64_t pass = sweep_effort<graph>(12);
        std::uint64_t each_batch = in_place_ ? 0 : update + (recipe_.clip_norm > 0 ? pass : 0);
        if constexpr (prunes) {
            each_batch += pruner::silencing_effort * (recipe_.clip_norm > 0 ? 2 : 1);
        }
        return learning_effort<graph> + (each_batch / (recipe_.batch < count_ ? recipe_.batch : count_)) +
               (pass / (recipe_.patience > 0 || count_ > checkpoint_spacing ? count_ : checkpoint_spacing));
    }

    constexpr void begin_epoch() {
        if constexpr (!std::is_same_v<decltype(Recipe::schedule), constant_rate>) {
            rate_ = math::times(recipe_.optimizer.rate, recipe_.schedule(result_.epochs, recipe_.epochs));
        }
        order_.reshuffle(random_.next());
        position_ = 0;
        loss_ = validation_loss_ = 0;
    }

    /// Learns from the samples up to place `end` of this epoch's order.
    constexpr void learn(walk& tape, std::size_t end) {
        // Locals, because the evaluator pays for each step from the job to a member.
        const math::permutation order = order_;
        const sample* const rows = rows_;
        const bool shuffle = recipe_.shuffle;
        const bool is_plain = in_place_ && !prunes;
        lesson<tables, sample, loss, true> now{descent_.weights, in_place_ ? descent_.weights : descent_.gradient,
                                               criterion_,       static_cast<T>(-rate_),
                                               nullptr,          looks_for_zeros_};
        double total = loss_;
        std::size_t place = position_;
        for (; place < end; ++place) {
            if constexpr (walk::stochastic) {
                tape.noise = {random_.next(), true};
            }
            if (!is_plain && !in_place_) {
                now.weight = 1 / static_cast<T>(batch_length(place));
            }
            now.sample = rows + (shuffle ? order(place) : place);
            tape.learn(now);
            if (now.diverged) {
                break;
            }
            total += now.value;
            if (!is_plain) {
                end_sample(place);
            }
        }
        looks_for_zeros_ = now.looks_for_zeros;
        loss_ = total;
        position_ = place;
        if (now.diverged) {
            fail();
        }
    }

    /// Applies a batch that is complete, and keeps pruned weights at zero.
    constexpr void end_sample(std::size_t place) {
        if (!in_place_) {
            if ((place % recipe_.batch) + 1 != batch_length(place)) {
                return;
            }
            if constexpr (prunes) {
                if (recipe_.clip_norm > 0) { // Pruned weights have no part in the gradient's length.
                    pruner_.silence(descent_.gradient);
                }
            }
            descent_.update(recipe_.optimizer, rate_, recipe_.clip_norm);
        }
        if constexpr (prunes) {
            pruner_.silence(descent_.weights);
        }
    }

    [[nodiscard]] constexpr std::size_t batch_length(std::size_t place) const {
        const std::size_t rest = count_ - (place - (place % recipe_.batch));
        return rest < recipe_.batch ? rest : recipe_.batch;
    }

    constexpr void end_epoch(auto& progress) {
        const epoch_report report{result_.epochs + 1, recipe_.epochs, loss_ / static_cast<double>(count_),
                                  validation_count_ == 0 ? 0
                                                         : validation_loss_ / static_cast<double>(validation_count_)};
        if (report.epoch == 1) {
            loss_ceiling_ = loss_growth_limit * (report.loss + 1);
        }
        unchecked_ += count_;
        const bool check_due =
            recipe_.patience > 0 || report.epoch == report.epochs || unchecked_ >= checkpoint_spacing;
        if (report.loss > loss_ceiling_ || (check_due && !checkpoint(report))) {
            return fail();
        }
        result_.epochs = report.epoch;
        result_.loss = report.loss;
        if ((report.epochs - report.epoch) % history_spacing_ == 0) {
            result_.history.add(report);
        }
        progress(report);
        if (report.epoch == report.epochs) {
            result_.status = finished;
        } else if (recipe_.patience > 0 && report.epoch - best_epoch_ >= recipe_.patience) {
            result_.status = stopped_early;
        } else {
            begin_epoch();
        }
    }

    /// Makes the current weights the result, unless earlier ones validated better. False if they have diverged.
    constexpr bool checkpoint(const epoch_report& report) {
        unchecked_ = 0;
        if (!math::is_within(report.validation_loss, loss_limit) || !descent_.weights_are_tame()) {
            return false;
        }
        if (recipe_.patience == 0 || best_epoch_ == 0 || report.validation_loss < best_loss_ || !best_is_pruned()) {
            best_epoch_ = report.epoch;
            best_loss_ = report.validation_loss;
            result_.network.assign(descent_.weights);
        }
        return true;
    }

    constexpr void fail() {
        const auto is_finite = []<std::size_t Count>(const std::array<T, Count>& numbers) {
            meta::boxed<math::values<T, Count>> row;
            math::detail::copy(row.value, numbers);
            return is_tame(row.value);
        };
        result_.status = diverged;
        // Blame the data if it deserves it. The compiler, which might not afford them all, looks at the first.
        for (std::size_t i = 0; i < count_ + validation_count_ && (!InLanes || i * (Net::input_size + 20) < 40'000);
             ++i) {
            const sample& row = i < count_ ? rows_[i] : validation_[i - count_];
            if (!is_finite(row.input) || !is_finite(row.target)) {
                result_.status = data_not_finite;
                position_ = i;
                break;
            }
        }
        if ((recipe_.patience == 0 || best_epoch_ == 0) && descent_.weights_are_tame()) {
            result_.network.assign(descent_.weights);
        }
    }

    Recipe recipe_;
    loss criterion_;
    const sample* rows_;
    std::size_t count_;
    std::span<const sample> validation_;
    std::size_t validation_count_ = 0;
    math::permutation order_;
    math::random_numbers random_;
    descent<graph, InLanes, optimizer> descent_;
    pruner pruner_{};
    std::size_t pruned_epochs_ = 0;
    double rate_ = recipe_.optimizer.rate;
    bool in_place_ = descent<graph, InLanes, optimizer>::may_descend_in_place && (recipe_.batch == 1 || count_ == 1) &&
                     recipe_.clip_norm == 0;
    int looks_for_zeros_ = 0;

    std::size_t position_ = 0; ///< In this epoch: through the training rows, then on through the validation rows.
    double loss_ = 0;
    double validation_loss_ = 0;

    double loss_ceiling_ = 0;
    std::size_t unchecked_ = 0;
    std::size_t best_epoch_ = 0;
    double best_loss_ = 0;
    std::size_t history_spacing_ = ((recipe_.epochs - 1) / loss_history::capacity) + 1;
    training_result<Net> result_;
};

} // namespace ctnn::detail::inline CTNN_TARGET
