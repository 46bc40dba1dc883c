// A search as a job (meta/stages.hpp): what it is given, what it finds, and its trials one after another.
// Technique: jobs nest. Each candidate holds a training job and a scoring job, and passes on the budget that is left.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/train/recipe.hpp>
#include <ctnn/train/scores.hpp>
#include <ctnn/train/training_job.hpp>

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn {

template <concepts::network... Nets>
struct search_candidates {
    std::array<std::size_t, sizeof...(Nets)> sizes;
    boost::hana::basic_tuple<Nets...> networks;
};

template <std::size_t Rates, concepts::recipe Recipe>
struct search_goal {
    std::array<double, Rates> rates; ///< Each in turn replaces the rate of the recipe's optimiser.
    double accuracy;                 ///< On the validation rows.
    Recipe recipe;
};

struct search_trial {
    std::size_t hidden = 0;
    std::size_t parameters = 0;
    double rate = 0;
    double accuracy = 0; ///< 0 if training diverged.
    bool diverged = false;
};

template <concepts::network Net, std::size_t Trials>
struct search_result {
    Net network;
    search_trial winner;
    std::array<search_trial, Trials> trials;
};

namespace detail::inline CTNN_TARGET {

/// Tries one network at every rate, and keeps the most accurate outcome.
template <class Net, class Split, class Goal>
class rate_trials {
    using recipe_type = decltype(Goal::recipe);
    using trainer = training_job<Net, recipe_type, true>;
    using scorer = scoring_job<Net, class_tally<Net>>;

public:
    constexpr rate_trials(const Net& start, const Split& rows, const Goal& goal)
        : start_(&start), rows_(&rows), goal_(&goal), trainer_(next_trainer()), scorer_(scorer_of(start)) {}

    [[nodiscard]] constexpr bool done() const { return tried_ == goal_->rates.size(); }
    [[nodiscard]] constexpr std::uint64_t effort() const {
        return (trainer_.effort() + scorer_.effort()) * (goal_->rates.size() - tried_);
    }
    [[nodiscard]] constexpr const Net& best() const { return best_; }

    /// Returns what is left of the budget.
    constexpr std::uint64_t advance(std::uint64_t budget, search_trial* trials) {
        const auto work_on = [&budget](auto& job) {
            const std::uint64_t needed = job.effort() + (4 * sweep_effort<typename Net::graph>(12));
            job.advance(budget);
            budget -= needed < budget ? needed : budget;
        };
        while (budget > 0 && !done()) {
            if (!trainer_.done()) {
                work_on(trainer_);
                scorer_ = trainer_.done() ? scorer_of(trainer_.result().network) : scorer_;
            } else if (trainer_.result() && !scorer_.done()) {
                work_on(scorer_);
            } else {
                record(trials[tried_]);
            }
        }
        return budget;
    }

    /// A run that diverges is a row of the table. Any other failure is the user's mistake.
    [[nodiscard]] constexpr meta::sentence complaint() const { return complaint_; }

private:
    [[nodiscard]] constexpr trainer next_trainer() const {
        recipe_type recipe = goal_->recipe;
        recipe.optimizer.rate = goal_->rates[tried_];
        return trainer(*start_, *rows_, recipe);
    }

    /// A lone output is a probability after a sigmoid, a logit under a loss on logits, and otherwise aims at 0 or 1.
    [[nodiscard]] constexpr scorer scorer_of(const Net& net) const {
        constexpr bool logits = requires { requires decltype(recipe_type::loss)::takes_logits; };
        return scorer(net, samples_for<Net>(rows_->validation), {logits ? 0 : 0.5});
    }

    constexpr void record(search_trial& trial) {
        trial.parameters = Net::parameter_count;
        trial.rate = goal_->rates[tried_];
        trial.diverged = trainer_.result().status == training_status::diverged;
        trial.accuracy = trainer_.result() ? scorer_.result().accuracy() : 0;
        if (!trial.diverged) {
            complaint_ = complaint_ | trainer_.complaint();
        }
        if (trainer_.result() && trial.accuracy > best_accuracy_) {
            best_accuracy_ = trial.accuracy;
            best_ = trainer_.result().network;
        }
        if (++tried_ < goal_->rates.size()) {
            trainer_ = next_trainer();
        }
    }

    const Net* start_;
    const Split* rows_;
    const Goal* goal_;
    std::size_t tried_ = 0;
    trainer trainer_;
    scorer scorer_;
    Net best_;
    double best_accuracy_ = -1;
    meta::sentence complaint_ = training_complaint<Net, Split, recipe_type>;
};

template <class Split, class Goal, class... Nets>
class search_job {
    static constexpr std::size_t rates = std::tuple_size_v<decltype(Goal::rates)>;

public:
    constexpr search_job(const search_candidates<Nets...>& starts, const Split& rows, const Goal& goal)
        : wanted_(goal.accuracy), parts_(boost::hana::unpack(starts.networks, [&](const Nets&... start) {
              return boost::hana::make_basic_tuple(rate_trials<Nets, Split, Goal>(start, rows, goal)...);
          })) {
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            trials_[i].hidden = starts.sizes[i / rates];
        }
    }

    [[nodiscard]] constexpr bool done() const {
        return boost::hana::unpack(parts_, [](const auto&... part) { return (part.done() && ...); });
    }

    [[nodiscard]] constexpr std::uint64_t effort() const {
        return boost::hana::unpack(parts_, [](const auto&... part) { return (part.effort() + ...); });
    }

    constexpr void advance(std::uint64_t budget) {
        std::size_t i = 0;
        boost::hana::unpack(parts_,
                            [&](auto&... part) { ((budget = part.advance(budget, &trials_[rates * i++])), ...); });
    }

    [[nodiscard]] constexpr meta::sentence complaint() const {
        const search_trial& closest = trials_[winner()];
        return boost::hana::unpack(parts_, [](const auto&... part) { return (part.complaint() | ...); }) |
               meta::require(!done() || reaches(closest), "no network reached an accuracy of ", percent{wanted_},
                             ": the best had ", percent{closest.accuracy}, " with hidden size ", closest.hidden);
    }

    /// The smallest that reaches the goal, at its best rate; if none does, the most accurate.
    [[nodiscard]] constexpr std::size_t winner() const {
        std::size_t best = 0;
        for (std::size_t i = 1; i < trials_.size(); ++i) {
            const search_trial& trial = trials_[i];
            const bool by_size =
                reaches(trial) && reaches(trials_[best]) && trial.parameters != trials_[best].parameters;
            best = (by_size ? trial.parameters < trials_[best].parameters : trial.accuracy > trials_[best].accuracy)
                       ? i
                       : best;
        }
        return best;
    }

    [[nodiscard]] constexpr search_job result() const { return *this; }

    template <std::size_t Winner>
    [[nodiscard]] constexpr auto outcome() const {
        const auto& network = boost::hana::at_c<Winner / rates>(parts_).best();
        return search_result<std::remove_cvref_t<decltype(network)>, sizeof...(Nets) * rates>{network, trials_[Winner],
                                                                                              trials_};
    }

private:
    struct percent {
        double share;
        constexpr void write_to(meta::sentence_writer& out) const {
            const auto tenths = (static_cast<long long>(share * 2000) + 1) / 2;
            out << tenths / 10 << '.' << tenths % 10 << '%';
        }
    };

    [[nodiscard]] constexpr bool reaches(const search_trial& trial) const {
        return !trial.diverged && trial.accuracy >= wanted_;
    }

    double wanted_;
    boost::hana::basic_tuple<rate_trials<Nets, Split, Goal>...> parts_;
    std::array<search_trial, sizeof...(Nets) * rates> trials_{};
};

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
