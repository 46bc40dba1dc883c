// The search for a counterexample, which runs the real network. Bounds alone would be slow to corner a small one.
// Technique: rounds of random inputs, many of them on the faces of the box, where a piecewise linear function has its
// extremes. The best input of a round is then improved by random steps of shrinking size.
#pragma once

#include <ctnn/math/random.hpp>
#include <ctnn/math/range.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Problem>
class falsifier {
public:
    using input_type = typename Problem::input_type;

    bool found = false;
    input_type input{}; ///< The best of this round, and so the counterexample once there is one.
    typename Problem::output_type output{};
    std::uint64_t effort = 0;

    constexpr explicit falsifier(std::uint64_t seed) : random_(seed) {}

    /// Tries an input from the box of one of the claim's cases. True if it is the best of the round.
    constexpr bool probe(const Problem& problem, std::size_t which, const input_type& x) {
        const auto y = problem.call(x);
        const double size = problem.margin_at(which, x, y);
        effort += Problem::call_effort;
        if (found || size >= margin_) {
            return false;
        }
        found = size <= 0;
        margin_ = size;
        case_ = which;
        input = x;
        output = y;
        return true;
    }

    constexpr void try_next(const Problem& problem) {
        if (tries_ < draws) {
            ++tries_;
            const std::size_t which = random_.below(Problem::claim_type::case_count);
            probe(problem, which, drawn(problem.claim.cases[which].box));
        } else if (stride_ > shortest_stride && tries_++ < longest_round) {
            const bool better = probe(problem, case_, moved(problem.claim.cases[case_].box));
            stride_ = math::smaller(1, stride_ * (better ? 1.5 : 0.9));
        } else {
            tries_ = 0;
            stride_ = first_stride;
            margin_ = no_margin;
        }
    }

private:
    static constexpr std::size_t inputs = Problem::claim_type::input_size;
    static constexpr std::size_t draws = 48;
    static constexpr std::size_t longest_round = draws + 100 + (20 * inputs);
    static constexpr double first_stride = 0.5;
    static constexpr double shortest_stride = 0.002;
    static constexpr double no_margin = 0x1p1001;

    constexpr input_type drawn(const auto& box) {
        input_type x{};
        const std::size_t on_faces = random_.below(4); // In quarters.
        for (std::size_t i = 0; i < inputs; ++i) {
            const double place = random_.uniform(0.5);
            const double stretch = random_.below(4) < on_faces ? 0x1p30 : 1;
            x[i] = box.nearest(i, box.lower[i] + math::times(0.5 + math::times(place, stretch), box.width(i)));
        }
        return x;
    }

    constexpr input_type moved(const auto& box) {
        input_type x = input;
        for (std::size_t left = 1 + random_.below(inputs < 4 ? inputs : 3 + (inputs / 8)); left > 0; --left) {
            const std::size_t i = random_.below(inputs);
            x[i] = box.nearest(i, x[i] + math::times(random_.uniform(stride_), box.width(i)));
        }
        return x;
    }

    math::random_numbers random_;
    double margin_ = no_margin;
    double stride_ = first_stride;
    std::size_t tries_ = 0;
    std::size_t case_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET
