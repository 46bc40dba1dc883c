// A list of exactly `Count` numbers.
// Technique: braces fill a short array with zeros in silence. A variadic constructor counts what it was given instead.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::meta::inline CTNN_TARGET {

/// Compares two lists, since a fold or `std::conjunction` would pass the compilers' depth limits on a long one.
template <bool... Condition>
inline constexpr bool all_of =
    std::is_same_v<std::integer_sequence<bool, true, Condition...>, std::integer_sequence<bool, Condition..., true>>;

template <class... Number>
concept all_arithmetic = all_of<std::is_arithmetic_v<Number>...>;

/// `Wording::check(given, wanted)` supplies the complaint.
template <class T, std::size_t Count, class Wording>
struct exactly : std::array<T, Count> {
    template <class... Number>
        requires all_arithmetic<Number...>
    constexpr exactly(Number... numbers)
        : std::array<T, Count>(fitted<sizeof...(Number)>({static_cast<T>(numbers)...})) {
        static_assert(accepted<Wording::check(sizeof...(Number), Count)>{});
    }

    template <std::size_t Given>
    constexpr exactly(const std::array<T, Given>& numbers) : std::array<T, Count>(fitted<Given>(numbers)) {
        static_assert(accepted<Wording::check(Given, Count)>{});
    }

    template <class Array>
        requires std::is_bounded_array_v<Array>
    constexpr exactly(const Array& numbers) : exactly(std::to_array(numbers)) {}

private:
    // After a mistake this keeps the program well formed, so that no second error buries the first.
    template <std::size_t Given>
    static constexpr std::array<T, Count> fitted(const std::array<T, Given>& numbers) {
        if constexpr (Given == Count) {
            return numbers;
        } else {
            return {};
        }
    }
};

} // namespace ctnn::meta::inline CTNN_TARGET
