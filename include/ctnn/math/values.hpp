// Plain storage for numbers: a row, and a table of rows. Their layout never depends on compiler flags.
// Technique: the array is a public member, because `x.at[i]` costs the evaluator a fraction of a call to `x[i]`.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::math::inline CTNN_TARGET {

/// `Count` numbers. It may alias, since at run time it is laid over a user's array or a workspace.
template <scalar T, std::size_t Count>
struct [[gnu::may_alias]] values {
    using value_type = T;
    static constexpr std::size_t count = Count;

    T at[Count];

    constexpr T& operator[](std::size_t i) { return at[i]; }
    constexpr const T& operator[](std::size_t i) const { return at[i]; }
};

/// `Count` neighbouring numbers of a longer row, where they lie. `T` is const if they may only be read.
template <class T, std::size_t Count>
struct values_view {
    using value_type = std::remove_const_t<T>;
    static constexpr std::size_t count = Count;

    T* at;
};

/// Either of those.
template <class Row>
concept row = requires(const std::remove_cvref_t<Row>& numbers) { numbers.at[std::remove_cvref_t<Row>::count - 1]; };

/// A layer's parameters: a column for each neuron, and a row for each input or bias. Lanes run along a row.
template <scalar T, std::size_t Rows, std::size_t Columns>
struct table {
    using value_type = T;
    using row = values<T, Columns>;
    static constexpr std::size_t rows = Rows;
    static constexpr std::size_t columns = Columns;
    static constexpr bool in_lanes = false;

    row at[Rows];

    constexpr row& operator[](std::size_t r) { return at[r]; }
    constexpr const row& operator[](std::size_t r) const { return at[r]; }
};

/// A table during a long job in the compiler. Its rows stay vectors, which spares converting them at every step.
template <scalar T, std::size_t Rows, std::size_t Columns, class Row = evaluator_lanes<T, Columns>>
struct lane_table {
    using value_type = T;
    using row = Row;
    static constexpr std::size_t rows = Rows;
    static constexpr std::size_t columns = Columns;
    static constexpr bool in_lanes = true;

    Row at[Rows];
};

/// The `Count` numbers that begin at `first`, with no copy: a view, or if that is all of them the row itself.
template <std::size_t Count, row Row>
[[gnu::always_inline]] constexpr decltype(auto) stretch(Row&& whole, std::size_t first) {
    if constexpr (Count == std::remove_cvref_t<Row>::count && std::is_lvalue_reference_v<Row>) {
        return whole;
    } else {
        return values_view<std::remove_reference_t<decltype(whole.at[0])>, Count>{whole.at + first};
    }
}

/// A copy of the `Count` numbers that begin at `first`, every `stride` apart.
template <std::size_t Count, scalar T, std::size_t Size>
constexpr values<T, Count> part(const values<T, Size>& whole, std::size_t first, std::size_t stride = 1) {
    if constexpr (Count == Size) {
        return whole;
    } else {
        values<T, Count> piece;
        for (std::size_t i = 0; i < Count; ++i) {
            piece.at[i] = whole.at[first + (i * stride)];
        }
        return piece;
    }
}

/// The inverse of `part`.
template <scalar T, std::size_t Size, std::size_t Count>
constexpr void place(values<T, Size>& whole, const values<T, Count>& piece, std::size_t first, std::size_t stride = 1) {
    if constexpr (Count == Size) {
        whole = piece;
    } else {
        for (std::size_t i = 0; i < Count; ++i) {
            whole.at[first + (i * stride)] = piece.at[i];
        }
    }
}

namespace detail {

/// `numbers = {}`, which at run time would put a temporary of the same size on the stack of a debug build. The
/// lambda keeps that temporary in a frame that no program enters.
template <class Numbers>
[[gnu::always_inline]] constexpr void clear(Numbers& numbers) {
    if (__builtin_is_constant_evaluated()) {
        [&] { numbers = {}; }();
    } else {
        __builtin_memset(static_cast<void*>(&numbers), 0, sizeof(Numbers));
    }
}

/// Likewise for a copy of a user's array.
template <scalar T, std::size_t Count>
[[gnu::always_inline]] constexpr void copy(values<T, Count>& row, const auto& array) {
    if (__builtin_is_constant_evaluated()) {
        [&] { row = __builtin_bit_cast(values<T, Count>, array); }();
    } else {
        __builtin_memcpy(&row, &array, sizeof(row));
    }
}

} // namespace detail

/// The index of the largest number, or of the first among equals.
template <class Numbers>
constexpr std::size_t index_of_largest(const Numbers& numbers,
                                       std::size_t count = sizeof(Numbers) / sizeof(std::declval<Numbers&>()[0])) {
    std::size_t largest = 0;
    for (std::size_t i = 1; i < count; ++i) {
        largest = numbers[i] > numbers[largest] ? i : largest;
    }
    return largest;
}

} // namespace ctnn::math::inline CTNN_TARGET
