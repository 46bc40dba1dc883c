// What the prover answers, and how it says so.
// Technique: the reason is text in a fixed array, so the same words are a compile error or a message at run time.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/prove/decimal.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn {

enum class verdict : std::uint8_t { holds, violated, unknown };

/// When to give up. An operation is about one on one number, and is counted alike wherever the proof runs.
struct proof_budget {
    std::uint64_t operations = 1'000'000'000'000;
    /// By the clock, at run time on a hosted system. It takes the place of `operations`, unless those are given too.
    double seconds = 0;
};

template <math::scalar T, std::size_t Inputs, std::size_t Outputs>
struct proof_answer {
    ctnn::verdict verdict = verdict::unknown;
    std::array<T, Inputs> counterexample{}; ///< If violated: an input in the box that breaks the claim.
    std::array<T, Outputs> output{};        ///< What the network makes of it.
    std::uint64_t regions = 0;              ///< How many parts of the boxes were bounded.
    std::uint64_t operations = 0;
    meta::sentence reason{}; ///< Unless it holds: the counterexample in words, or why there is no verdict.

    CTNN_PER_TARGET constexpr explicit operator bool() const { return verdict == verdict::holds; }
};

namespace detail::inline CTNN_TARGET {

/// "{1, 2.5}", with as many numbers as fit in about `room` characters.
template <class T, std::size_t Count>
struct listed {
    const std::array<T, Count>& numbers;
    std::size_t room;

    constexpr void write_to(meta::sentence_writer& text) const {
        const std::size_t end = text.written().size() + room;
        text << '{';
        for (std::size_t i = 0; i < Count; ++i) {
            text << (i == 0 ? "" : ", ");
            if (text.written().size() > end) {
                text << "and " << Count - i << " more";
                break;
            }
            text << decimal<T>{numbers[i]};
        }
        text << '}';
    }
};

template <class T, std::size_t Inputs, std::size_t Outputs>
constexpr meta::sentence refutation(const std::array<T, Inputs>& input, const std::array<T, Outputs>& output) {
    return meta::require(false, "the claim is false: the input ", listed<T, Inputs>{input, 140}, " gives ",
                         listed<T, Outputs>{output, 55});
}

enum class proof_obstacle : std::uint8_t { none, bad_claim, no_bounds, overflow, rounding, depth };

constexpr meta::sentence why_unknown(proof_obstacle obstacle, std::size_t unbounded_layer, std::size_t most_cuts) {
    using enum proof_obstacle;
    constexpr const char* undecided = "no counterexample turned up, but ";
    return meta::require(obstacle != no_bounds, undecided, "layer ", unbounded_layer,
                         " states no bounds: see ctnn/layers/bounds.hpp") |
           meta::require(obstacle != overflow, undecided,
                         "an overflow or a NaN inside the network cannot be ruled out: try a smaller box") |
           meta::require(obstacle != rounding, undecided,
                         "the claim is within rounding error of failing: give it some margin") |
           meta::require(obstacle != depth, undecided, most_cuts,
                         " cuts in a row did not decide it: try a smaller box or a wider margin") |
           meta::require(false, undecided, "the budget ran out: pass a larger proof_budget");
}

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
