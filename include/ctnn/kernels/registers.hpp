// Moves numbers between plain storage and a processor's registers, for the kernels of every target that has some.
// Technique: a row's length is a template argument, so the last, partly filled register gets code of its own and no
// mask.
#pragma once

#include <ctnn/kernels/unrolled_sum.hpp>
#include <ctnn/kernels/widest.hpp>
#include <ctnn/math/lanes.hpp>

#include <bit>
#include <cstddef>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET {

template <std::size_t First, std::size_t... Lane>
[[gnu::always_inline]] inline auto lanes_from(const auto& low, const auto& high,
                                              std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(low, high, (First + Lane)...);
}

/// `Count` numbers in a vector of `Width`, the rest zeros. It goes by halves, as `store_some` does, because a processor
/// forwards a recent store only to a load that lies within it.
template <std::size_t Count, std::size_t Width, class T>
[[gnu::always_inline]] inline math::vector<T, Width> load_some(const T* from) {
    if constexpr (Count == Width) {
        math::vector<T, Width> loaded;
        __builtin_memcpy(&loaded, from, sizeof loaded);
        return loaded;
#if (defined(__AVX__) || CTNN_DETAIL_CHOOSES_TARGET) && !defined(__clang__)
        // A narrow load clears the rest, yet GCC 12 would add moves to do so.
    } else if constexpr (Count * sizeof(T) == 16 || Count * sizeof(T) == 32) {
        math::vector<T, Width> loaded;
        const auto& numbers = *reinterpret_cast<const char(*)[Count * sizeof(T)]>(from);
        if constexpr (sizeof numbers == 16) {
            asm("vmovups {%1, %x0|%x0, %1}" : "=x"(loaded) : "m"(numbers));
        } else {
            asm("vmovups {%1, %t0|%t0, %1}" : "=x"(loaded) : "m"(numbers));
        }
        return loaded;
#endif
#ifndef __clang__
    } else if constexpr (Count == 2 && Width == 4 && sizeof(T) == 4) { // One load, where GCC would make two.
        double both;
        __builtin_memcpy(&both, from, sizeof both);
        return __builtin_bit_cast(math::vector<T, Width>, math::vector<double, 2>{both});
#endif
    } else if constexpr (Count == 0 || Width * sizeof(T) == 16) {
        return [from]<std::size_t... Lane>(std::index_sequence<Lane...>) __attribute__((always_inline)) {
            return math::vector<T, Width>{from[Lane]...};
        }(std::make_index_sequence<Count>{});
    } else {
        constexpr std::size_t low = Count < Width / 2 ? Count : Width / 2;
        return lanes_from<0>(load_some<low, Width / 2>(from), load_some<Count - low, Width / 2>(from + low),
                             std::make_index_sequence<Width>{});
    }
}

template <std::size_t Count, class T, class Vector>
[[gnu::always_inline]] inline void store_some(T* to, const Vector& numbers) {
    constexpr std::size_t half = sizeof(Vector) / sizeof(T) / 2;
    if constexpr (Count == 2 * half) {
        __builtin_memcpy(to, &numbers, sizeof numbers);
    } else if constexpr (Count == 1) {
        *to = numbers[0];
#ifdef __clang__ // It would take the pair for a 64-bit integer, and split that in the integer unit.
    } else if constexpr (Count == 2 && sizeof(T) == 4) {
        to[0] = numbers[0];
        to[1] = numbers[1];
#endif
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
template <class T, std::size_t Count, std::size_t Width = math::processor_width<T, Count>>
struct block {
    static constexpr std::size_t width = Width;
    using lanes = math::processor_lanes<T, width>;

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

    [[gnu::always_inline]] void store(T* row, const lanes& result) const {
        if constexpr (width == 1) {
            row[first] = result.numbers;
        } else {
            store_some<Count>(row + first, result.numbers);
        }
    }
};

/// Calls `visit` with each block of a row of `Count` numbers. With `Flat` that is straight-line code.
template <class T, std::size_t Count, std::size_t Bytes = math::register_bytes, bool Flat = false>
[[gnu::always_inline]] inline void for_each_block(const auto& visit) {
    constexpr std::size_t width = math::processor_width<T, Count, Bytes>;
    constexpr std::size_t rest = Count % width;
    if constexpr (Count == width) {
        visit(block<T, width, width>{0});
    } else if constexpr (Count > width) {
        if constexpr (Flat) {
            repeat<true>(0, Count - rest, width, [&](std::size_t first) __attribute__((always_inline)) {
                visit(block<T, width, width>{first});
            });
        } else {
            for (std::size_t first = 0; first < Count - rest; first += width) {
                visit(block<T, width, width>{first});
            }
        }
    }
    if constexpr (rest != 0) {
        visit(block<T, rest, math::processor_width<T, rest, Bytes>>{Count - rest});
    }
}

/// The register that pays for being chosen at run time, in work on `count` rows of `length` numbers. Rows that fit SSE
/// still gain by AVX's loads.
template <class T>
constexpr std::size_t useful_bytes(std::size_t length, std::size_t count) {
    return (count + 8) * length < 160 ? 0 : (length * sizeof(T) > 32 ? 64 : 32);
}

/// How many parts of `size` it takes to hold `count`.
constexpr std::size_t parts_of(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

/// The numbers in the whole registers that hold `count`.
constexpr std::size_t rounded_up_to(std::size_t count, std::size_t lanes) { return parts_of(count, lanes) * lanes; }

/// The size of each part, when `count` is shared evenly among as few parts of at most `most` as will hold it.
constexpr std::size_t even_share(std::size_t count, std::size_t most) { return parts_of(count, parts_of(count, most)); }

/// Several registers with the operators of one.
template <class Lanes, std::size_t... K>
struct panel {
    Lanes at[sizeof...(K)];

    [[gnu::always_inline]] friend panel operator+(const panel& a, const panel& b) {
        return {{math::in_sequence(a.at[K] + b.at[K])...}};
    }
    [[gnu::always_inline]] friend panel operator*(const panel& a, math::element_of<Lanes> x) {
        const Lanes factor = x;
        return {{math::in_sequence(a.at[K] * factor)...}};
    }
    [[gnu::always_inline]] friend panel plus_product(const panel& sum, const panel& a, const math::element_of<Lanes>& x)
        requires(math::register_bytes > 0)
    {
        const Lanes factor = x;
        return {{(sum.at[K] + (a.at[K] * factor))...}};
    }
};

} // namespace ctnn::kernels::inline CTNN_TARGET
