// The search for a counterexample, which runs the real network. Bounds alone would be slow to corner a small one.
// Technique: each round draws random inputs, many of them on the faces of the box, where a piecewise linear function
// has its extremes. The best is improved along the gradient, and then by random steps of shrinking size, which also
// work where there is no gradient to follow.
#pragma once

#include <ctnn/math/random.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/prove/gradient_attack.hpp>
#include <ctnn/prove/problem_view.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <math::scalar T>
class falsifier {
public:
    bool found = false;
    T* input{}; ///< The best of this round, and so the counterexample once there is one.
    T* output{};
    T* trial{};  ///< What `probe` tries,
    T* result{}; ///< and what came of it.

    /// One that is blind never finds anything.
    constexpr explicit falsifier(std::uint64_t seed = 0, bool is_blind = false) : random_(seed), is_blind_(is_blind) {}

    constexpr void take_from(pools& memory, const proof_sizes& sizes) {
        memory.take_each(sizes.inputs, input, trial, box_.lower, box_.upper, hint_);
        memory.take_each(sizes.outputs, output, result);
        attack_.take_from(memory, sizes);
    }

    [[nodiscard]] constexpr std::uint64_t effort() const { return effort_ + attack_.effort; }

    /// Tries an input that the bounds suggest. The best of those is where a later round starts.
    constexpr double probe(const problem_view<T>& problem, std::size_t which) {
        const double size = margin_of_trial(problem, problem.open_case(*problem.net.owner, which, nullptr));
        if (size < hint_margin_) {
            hint_margin_ = size;
            hint_case_ = which;
            copy(hint_, trial, problem.net.inputs);
        }
        return size;
    }

    constexpr void try_next(const problem_view<T>& problem) {
        const std::size_t inputs = problem.net.inputs;
        if (phase_ == phase::starting) {
            start(problem);
        }
        const condition_view tree = problem.open_case(*problem.net.owner, case_, nullptr);
        if (phase_ == phase::drawing) {
            draw(inputs);
            keep_if_better(problem, tree);
            if (--tries_left_ == 0) {
                begin_descent(problem);
            }
        } else if (phase_ == phase::descending) {
            descend(problem, tree);
        } else {
            move(inputs);
            stride_ = math::smaller(1, stride_ * (keep_if_better(problem, tree) ? 1.5 : 0.9));
            phase_ = stride_ > last_stride_ && --tries_left_ != 0 ? phase_ : phase::starting;
        }
    }

private:
    enum class phase : std::uint8_t { starting, drawing, descending, moving };

    /// With more, random draws are of little use, and a descent needs many steps.
    static constexpr std::size_t many_inputs = 100;
    static constexpr double no_margin = 0x1p1001;

    static constexpr void copy(T* to, const T* from, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            to[i] = from[i];
        }
    }

    constexpr double margin_of_trial(const problem_view<T>& problem, const condition_view& tree) {
        problem.call(*problem.net.owner, result, trial);
        effort_ += problem.call_effort;
        const double size = margin_at(tree, trial, result, problem.net.outputs);
        if (size <= 0 && !found && !is_blind_) {
            found = true;
            copy(input, trial, problem.net.inputs);
            copy(output, result, problem.net.outputs);
        }
        return size;
    }

    constexpr bool keep_if_better(const problem_view<T>& problem, const condition_view& tree) {
        const double size = margin_of_trial(problem, tree);
        if (found || size >= margin_) {
            return false;
        }
        margin_ = size;
        copy(input, trial, problem.net.inputs);
        return true;
    }

    constexpr void start(const problem_view<T>& problem) {
        is_hinted_ = ++round_ % 2 == 0 && hint_margin_ < no_margin;
        case_ = is_hinted_ ? hint_case_ : random_.below(problem.cases);
        problem.open_case(*problem.net.owner, case_, &box_);
        effort_ += 10 * problem.net.inputs;
        margin_ = no_margin;
        phase_ = phase::drawing;
        tries_left_ = problem.net.inputs > many_inputs ? 1 : round_ % 4 == 3 ? 48 : 8;
        if (is_hinted_) {
            copy(input, hint_, problem.net.inputs);
            margin_ = hint_margin_;
            hint_margin_ = no_margin;
            begin_descent(problem);
        }
    }

    constexpr void begin_descent(const problem_view<T>& problem) {
        if (problem.net.opaque || problem.net.overflows) {
            begin_moving(problem);
            return;
        }
        attack_.begin(problem.net, input, is_hinted_ || round_ == 1 ? 0 : random_.next() | 1U);
        // A hint may be very near to a counterexample.
        stride_ = is_hinted_ ? 0.1 / static_cast<double>(1U << (3 * (round_ / 2 % 3))) : 0.25;
        last_stride_ = stride_ / 16;
        lowest_ = no_margin;
        phase_ = phase::descending;
    }

    constexpr void begin_moving(const problem_view<T>& problem) {
        stride_ = is_hinted_ ? 0.02 : 0.5;
        last_stride_ = stride_ / 256;
        tries_left_ = 100 + (20 * problem.net.inputs);
        phase_ = phase::moving;
    }

    /// The network is called where the circuit finds a counterexample, and at the end.
    constexpr void descend(const problem_view<T>& problem, const condition_view& tree) {
        const margin here = attack_.measure(problem.net, tree);
        stride_ *= here.size < lowest_ ? 0.97 : problem.net.inputs > many_inputs ? 0.9 : 0.75;
        const bool is_last = stride_ < last_stride_ || !tree.nodes[here.node].compares();
        if (is_last || (here.size <= 0 && here.size < lowest_)) {
            for (std::size_t i = 0; i < problem.net.inputs; ++i) {
                trial[i] = box_.nearest(i, attack_.value[i]);
            }
            keep_if_better(problem, tree);
        }
        lowest_ = math::smaller(lowest_, here.size);
        if (!is_last) {
            attack_.descend(problem.net, tree, box_, here.node, stride_);
        } else if (round_ % 4 == 3 || round_ % 8 == 4) {
            begin_moving(problem);
        } else {
            phase_ = phase::starting;
        }
    }

    constexpr void draw(std::size_t inputs) {
        const std::size_t on_faces = random_.below(4); // In quarters.
        for (std::size_t i = 0; i < inputs; ++i) {
            const double place = random_.uniform(0.5);
            const double stretch = random_.below(4) < on_faces ? 0x1p30 : 1;
            trial[i] = box_.nearest(i, box_.lower[i] + math::times(0.5 + math::times(place, stretch), box_.width(i)));
        }
        effort_ += 40 * inputs;
    }

    constexpr void move(std::size_t inputs) {
        copy(trial, input, inputs);
        for (std::size_t left = 1 + random_.below(inputs < 4 ? inputs : 3 + (inputs / 8)); left > 0; --left) {
            std::size_t i = random_.below(inputs);
            for (std::size_t passed = 0; passed < inputs && box_.width(i) == 0; ++passed) {
                i = (i + 1) % inputs;
            }
            trial[i] = box_.nearest(i, trial[i] + math::times(random_.uniform(stride_), box_.width(i)));
        }
    }

    math::random_numbers random_;
    bool is_blind_;
    gradient_attack<T> attack_;
    std::uint64_t effort_ = 0;
    box_view<T> box_;

    phase phase_ = phase::starting;
    std::size_t round_ = 0;
    std::size_t case_ = 0;
    std::size_t tries_left_ = 0;
    double margin_ = no_margin;
    double lowest_ = no_margin; ///< Of the circuit's margins in this round.
    double stride_ = 0, last_stride_ = 0;

    T* hint_{};
    std::size_t hint_case_ = 0;
    double hint_margin_ = no_margin;
    bool is_hinted_ = false;
};

} // namespace ctnn::detail::inline CTNN_TARGET
