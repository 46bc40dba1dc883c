// Divides a data set into rows to train on and rows to judge by.
// Technique: selection sampling picks rows in one pass, with a counter for each class and no list of indices.
#pragma once

#include <ctnn/math/random.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/limits.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/sample.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace ctnn {

/// `train` takes one of these in place of a data set, and then measures the validation rows after each epoch.
template <concepts::data Training, concepts::data Validation>
struct split_data {
    Training training;
    Validation validation;
};

namespace detail::inline CTNN_TARGET {

template <class Rows>
inline constexpr bool is_split = false;
template <class Training, class Validation>
inline constexpr bool is_split<split_data<Training, Validation>> = true;

/// The number of classes: one for each target, or two where a lone target is cut at 0.5.
template <class Sample>
inline constexpr std::size_t class_count = Sample::target_size == 1 ? 2 : Sample::target_size;

/// Decides, row by row, which `held` rows to hold out, so that each class gives its share.
template <class Sample>
class stratified_choice {
public:
    constexpr stratified_choice(std::span<const Sample> rows, std::size_t held, std::uint64_t seed) : random_(seed) {
        for (const Sample& row : rows) {
            ++left_[class_of(row.target)];
        }
        // Rounding the running total keeps each share within one row of exact, and their sum exact.
        std::uint64_t seen = 0;
        std::size_t given = 0;
        for (std::size_t c = 0; c < left_.size() && !rows.empty(); ++c) {
            seen += left_[c];
            wanted_[c] = static_cast<std::size_t>(((seen * held) + (rows.size() / 2)) / rows.size()) - given;
            given += wanted_[c];
        }
    }

    /// Selection sampling: a row is held with the chance wanted / left, which makes every choice equally likely.
    constexpr bool operator()(const Sample& row) {
        const std::size_t c = class_of(row.target);
        const bool held = random_.below(left_[c]--) < wanted_[c];
        wanted_[c] -= held ? 1 : 0;
        return held;
    }

private:
    std::array<std::size_t, class_count<Sample>> left_{};
    std::array<std::size_t, class_count<Sample>> wanted_{};
    math::random_numbers random_;
};

template <std::size_t Held, class Rows>
inline constexpr meta::sentence split_complaint =
    meta::require(row_count<Rows> != std::dynamic_extent,
                  "the size of these rows is known only at run time: use split_in_place") |
    meta::require(Held > 0 && Held < row_count<Rows>, "cannot hold out ", Held, " of ",
                  meta::counted{row_count<Rows>, "sample"}, ": each part needs at least 1");

inline constexpr meta::sentence too_many_to_split =
    meta::require(false, "the compiler cannot split so many rows: keep two tables, or use split_in_place at run time");

/// Each row's class is found twice.
template <class Sample>
inline constexpr meta::least_cost stratified_cost{60 + (5 * Sample::target_size), 550};

template <std::size_t Held, class Rows>
constexpr auto divided(const Rows& rows, auto is_held) {
    if constexpr (split_complaint<Held, Rows>.empty()) {
        split_data<std::array<sample_of<Rows>, row_count<Rows> - Held>, std::array<sample_of<Rows>, Held>> parts;
        auto* training = parts.training.data();
        auto* validation = parts.validation.data();
        for (const auto& row : rows) {
            *(is_held(row) ? validation++ : training++) = row;
        }
        return parts;
    } else {
        return split_data<std::array<sample_of<Rows>, 1>, std::array<sample_of<Rows>, 1>>{};
    }
}

} // namespace detail::inline CTNN_TARGET

/// Holds out `Held` rows at random, with each class in proportion. Both parts keep the order of the rows.
template <std::size_t Held, concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr auto stratified_split(const Rows& rows, std::uint64_t seed = 0) {
    static_assert(meta::accepted<detail::split_complaint<Held, Rows>>{});
    meta::require_short<detail::too_many_to_split>(std::size(rows), detail::stratified_cost<detail::sample_of<Rows>>);
    return detail::divided<Held>(
        rows, detail::stratified_choice<detail::sample_of<Rows>>({std::data(rows), std::size(rows)}, Held, seed));
}

/// Holds out the last of every `Period` rows: with 5, those whose index % 5 == 4.
template <std::size_t Period, concepts::data Rows>
    requires(Period > 0)
CTNN_PER_TARGET [[nodiscard]] constexpr auto split_every(const Rows& rows) {
    constexpr std::size_t held = detail::row_count<Rows> / Period;
    static_assert(meta::accepted<detail::split_complaint<held, Rows>>{});
    meta::require_short<detail::too_many_to_split>(std::size(rows), {.statements = 8, .operations = 200});
    return detail::divided<held>(rows,
                                 [seen = std::size_t{0}](const auto& /*row*/) mutable { return ++seen % Period == 0; });
}

/// `stratified_split` for rows counted at run time. It moves the held rows to the end, and returns two spans.
template <concepts::data Rows>
CTNN_PER_TARGET [[nodiscard]] constexpr auto split_in_place(Rows& rows, std::size_t held, std::uint64_t seed = 0) {
    using sample = detail::sample_of<Rows>;
    const std::span<sample> all(std::data(rows), std::size(rows));
    detail::stratified_choice<sample> is_held(all, held < all.size() ? held : all.size(), seed);
    std::size_t kept = 0;
    for (sample& row : all) {
        if (!is_held(row)) {
            std::swap(row, all[kept++]);
        }
    }
    return split_data<std::span<const sample>, std::span<const sample>>{all.first(kept), all.subspan(kept)};
}

namespace concepts {

template <class Rows>
concept training_data = data<Rows> || detail::is_split<Rows>;

} // namespace concepts
} // namespace ctnn
