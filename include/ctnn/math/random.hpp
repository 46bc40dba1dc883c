// Seeded random numbers and shuffles in integer arithmetic, so that every compiler and processor draws the same ones.
// Technique: a generator is a small value and a shuffle is a function, so a paused job can copy both.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace ctnn::math::inline CTNN_TARGET {

/// The SplitMix64 generator of Steele, Lea and Flood.
class random_numbers {
public:
    constexpr explicit random_numbers(std::uint64_t seed) : state_(seed) {}

    /// The next draw. A kernel passes a vector of the numbers from 1 to `count`, and gets those draws.
    template <class Words = std::uint64_t>
    constexpr Words next(const Words& which = 1, std::uint64_t count = 1) {
        Words z = (state_ += count * increment) - ((count - which) * increment);
        z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
        return z ^ (z >> 31U);
    }

    /// Uniform between -limit and limit. It draws 24 bits for either type, so float and double networks start alike.
    template <scalar T>
    constexpr T uniform(T limit) {
        return times(static_cast<T>(static_cast<std::int32_t>(next() >> 40U) - 0x800000), limit / 0x800000);
    }

    /// Uniform from 0 to `bound` - 1.
    constexpr std::size_t below(std::size_t bound) { return static_cast<std::size_t>(next() % bound); }

private:
    static constexpr std::uint64_t increment = 0x9E3779B97F4A7C15;

    std::uint64_t state_;
};

/// A random order of the numbers below `count` that needs no array, so a data set of any size shuffles with no heap.
/// It scrambles the bits reversibly, and goes again while the result is too large ("cycle walking").
class permutation {
public:
    constexpr explicit permutation(std::uint64_t count)
        : count_(count), mask_(std::bit_ceil(count) - 1),
          shift_((static_cast<unsigned>(std::bit_width(mask_)) + 1) / 2) {}

    constexpr void reshuffle(std::uint64_t key) {
        // Only the bits under the mask matter, and GCC's evaluator keeps a copy of each new integer that it meets.
        factor_ = ((key >> 40U) | 1U) & mask_;
        first_offset_ = key & mask_;
        second_offset_ = (key >> 20U) & mask_;
    }

    constexpr std::size_t operator()(std::uint64_t i) const {
        do {
            i = (i * factor_ + first_offset_) & mask_;
            i = ((i ^ (i >> shift_)) * 0x9E3779B5 + second_offset_) & mask_;
            i ^= i >> shift_;
        } while (i >= count_);
        return static_cast<std::size_t>(i);
    }

private:
    std::uint64_t count_;
    std::uint64_t mask_;
    unsigned shift_;
    std::uint64_t factor_ = 1;
    std::uint64_t first_offset_ = 0;
    std::uint64_t second_offset_ = 0;
};

} // namespace ctnn::math::inline CTNN_TARGET
