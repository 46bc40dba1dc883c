// Samples with the names of their columns: what `ctnn-import` writes for a CSV file.
// Technique: `data()` and `size()` make an aggregate a contiguous range, so it goes wherever an array of samples does.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/sample.hpp>

#include <array>
#include <cstddef>

namespace ctnn {

template <std::size_t Inputs, std::size_t Targets, std::size_t Rows, math::scalar T = float>
struct data_set {
    using value_type = sample<Inputs, Targets, T>;

    std::array<const char*, Inputs> features;
    std::array<const char*, Targets> targets; ///< The classes, or the predicted columns.
    value_type samples[Rows];

    CTNN_PER_TARGET [[nodiscard]] static constexpr std::size_t size() { return Rows; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const value_type* data() const { return samples; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const value_type* begin() const { return samples; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const value_type* end() const { return samples + Rows; }
    CTNN_PER_TARGET constexpr const value_type& operator[](std::size_t row) const { return samples[row]; }
};

namespace detail::inline CTNN_TARGET {

template <std::size_t Inputs, std::size_t Targets, std::size_t Rows, class T>
inline constexpr std::size_t row_count<data_set<Inputs, Targets, Rows, T>> = Rows;

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
