// Moves numbers between plain storage and lanes: a whole row at once in the evaluator, a register at a time at run
// time.
// Technique: `__builtin_bit_cast` is the only reinterpretation that a constant expression allows, so a row is padded to
// the size of its vector.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::math::detail {

/// A row with the size of its vector, so that one `bit_cast` turns the vector into it.
template <class T, std::size_t Count>
struct alignas(sizeof(evaluator_lanes<T, Count>)) padded {
    values<T, Count> row;
};

template <std::size_t Lane, std::size_t Count>
inline constexpr std::size_t or_last = Lane < Count ? Lane : Count - 1;

template <class T, std::size_t Count, std::size_t... Lane>
constexpr evaluator_lanes<T, Count> gather(const values<T, Count>& row, std::index_sequence<Lane...> /*lanes*/) {
    return evaluator_lanes<T, Count>{row.at[or_last<Lane, Count>]...};
}

template <class Row>
constexpr decltype(auto) to_lanes(const Row& row) {
    if constexpr (lanes<Row>) {
        return row;
    } else if constexpr (sizeof(evaluator_lanes<typename Row::value_type, Row::count>) == sizeof(Row)) {
        return __builtin_bit_cast(evaluator_lanes<typename Row::value_type, Row::count>, row);
    } else if constexpr (evaluator_width<Row::count> == Row::count) { // Only padding follows the last lane.
        return __builtin_bit_cast(evaluator_lanes<typename Row::value_type, Row::count>,
                                  padded<typename Row::value_type, Row::count>{row});
    } else {
        return gather(row, std::make_index_sequence<evaluator_width<Row::count>>{});
    }
}

template <std::size_t First, std::size_t... Lane>
[[gnu::always_inline]] inline auto lanes_from(auto low, auto high, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(low, high, (First + Lane)...);
}

/// `Count` numbers in a vector of `Width`, the rest zeros. It goes by halves, as `store_some` does, because a processor
/// forwards a recent store only to a load that lies within it.
template <std::size_t Count, std::size_t Width, class T>
[[gnu::always_inline]] inline vector<T, Width> load_some(const T* from) {
    if constexpr (Count == Width) {
        vector<T, Width> loaded;
        __builtin_memcpy(&loaded, from, sizeof loaded);
        return loaded;
#if defined(__AVX__) && !defined(__clang__) // A narrow load clears the rest, yet GCC 12 would add moves to do so.
    } else if constexpr (Count * sizeof(T) == 16 || Count * sizeof(T) == 32) {
        vector<T, Width> loaded;
        const auto& numbers = *reinterpret_cast<const char(*)[Count * sizeof(T)]>(from);
        if constexpr (sizeof numbers == 16) {
            asm("vmovups {%1, %x0|%x0, %1}" : "=x"(loaded) : "m"(numbers));
        } else {
            asm("vmovups {%1, %t0|%t0, %1}" : "=x"(loaded) : "m"(numbers));
        }
        return loaded;
#endif
    } else if constexpr (Count == 2 && Width == 4 && sizeof(T) == 4) { // One load, where GCC would make two.
        double both;
        __builtin_memcpy(&both, from, sizeof both);
        return __builtin_bit_cast(vector<T, Width>, vector<double, 2>{both});
    } else if constexpr (Count == 0 || Width * sizeof(T) == 16) {
        return [from]<std::size_t... Lane>(std::index_sequence<Lane...>) {
            return vector<T, Width>{from[Lane]...};
        }(std::make_index_sequence<Count>{});
    } else {
        constexpr std::size_t low = Count < Width / 2 ? Count : Width / 2;
        return lanes_from<0>(load_some<low, Width / 2>(from), load_some<Count - low, Width / 2>(from + low),
                             std::make_index_sequence<Width>{});
    }
}

template <std::size_t Count, class T, class Vector>
[[gnu::always_inline]] inline void store_some(T* to, Vector numbers) {
    constexpr std::size_t half = sizeof(Vector) / sizeof(T) / 2;
    if constexpr (Count == 2 * half) {
        __builtin_memcpy(to, &numbers, sizeof numbers);
    } else if constexpr (Count == 1) {
        *to = numbers[0];
    } else if constexpr (Count <= half) {
        store_some<Count>(to, lanes_from<0>(numbers, numbers, std::make_index_sequence<half>{}));
    } else {
        store_some<half>(to, numbers);
        if constexpr (Count == half + 1) {
            to[half] = numbers[half];
        } else {
            store_some<Count - half>(to + half, lanes_from<half>(numbers, numbers, std::make_index_sequence<half>{}));
        }
    }
}

/// A stretch of a row that fits one register: `Count` numbers from `first` on.
template <class T, std::size_t Count, std::size_t Width = processor_width<T, Count>>
struct block {
    static constexpr std::size_t width = Width;
    using lanes = processor_lanes<T, width>;

    std::size_t first;

    [[gnu::always_inline]] lanes load(const T* row) const {
        if constexpr (width == 1) {
            return lanes::of(row[first]);
        } else {
            return lanes::of(load_some<Count, width>(row + first));
        }
    }

    /// One instruction, for a row that is followed by another. It is no wider than it must be, since a load that
    /// straddles two cache lines costs two.
    [[gnu::always_inline]] lanes load_past_end(const T* row) const {
        return block<T, (Width > 4 && Count < 3 ? 4 : std::bit_ceil(Count)), Width>{first}.load(row);
    }

    [[gnu::always_inline]] void store(T* row, lanes result) const {
        if constexpr (width == 1) {
            row[first] = result.numbers;
        } else {
            store_some<Count>(row + first, result.numbers);
        }
    }
};

/// Calls `visit` with each block of a row of `Count` numbers.
template <class T, std::size_t Count>
[[gnu::always_inline]] inline void for_each_block(const auto& visit) {
    constexpr std::size_t width = processor_width<T, Count>;
    constexpr std::size_t rest = Count % width;
    if constexpr (Count == width) {
        visit(block<T, width>{0});
    } else if constexpr (Count > width) {
        for (std::size_t first = 0; first < Count - rest; first += width) {
            visit(block<T, width>{first});
        }
    }
    if constexpr (rest != 0) {
        visit(block<T, rest>{Count - rest});
    }
}

/// to[i] = from[i * Stride], for `Count` numbers. Nothing beyond the last is read.
template <std::size_t Stride, std::size_t Count, class T>
[[gnu::always_inline]] inline void copy_every(T* to, const T* from) {
    if constexpr (Stride == 1) {
        copy_in_registers<Count>(to, from);
    } else if constexpr (Stride == 2 && register_bytes > 0) {
        for_each_block<T, Count>([&]<std::size_t Some>(block<T, Some> here) __attribute__((always_inline)) {
            // Two loads that overlap cover the stretch, where two side by side would pass its end.
            constexpr std::size_t width = block<T, Some>::width;
            constexpr std::size_t span = (2 * Some) - 1;
            constexpr std::size_t each = span < width ? span : width;
            const T* first = from + (2 * here.first);
            [&]<std::size_t... Lane>(std::index_sequence<Lane...>) __attribute__((always_inline)) {
                const auto low = load_some<each, width>(first);
                const auto high = load_some<each, width>(first + (span - each));
                store_some<Some>(
                    to + here.first,
                    __builtin_shufflevector(
                        low, high,
                        (2 * Lane < each ? 2 * Lane : (Lane < Some ? width + (2 * Lane) - (span - each) : 0))...));
            }(std::make_index_sequence<width>{});
        });
    } else {
        for (std::size_t i = 0; i < Count; ++i) {
            to[i] = from[i * Stride];
        }
    }
}

} // namespace ctnn::math::detail
