// The past that a window over time needs, and no more.
// Technique: a ring buffer. Nothing is ever moved back, so every step costs the same, however far the window reaches.
#pragma once

#include <ctnn/math/processor.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET::detail {

/// The two stretches must not overlap.
template <class T>
[[gnu::always_inline]] constexpr void copy_numbers(T* to, const T* from, std::size_t count) {
    if (__builtin_is_constant_evaluated()) {
        for (std::size_t i = 0; i < count; ++i) {
            to[i] = from[i];
        }
    } else {
        __builtin_memcpy(to, from, count * sizeof(T));
    }
}

/// A ring by its sizes, all in numbers, so that one copy of the code for blocks serves every window.
template <class T>
struct ring_view {
    T* numbers;
    std::size_t length;
    std::size_t oldest;

    [[nodiscard]] std::size_t wrapped(std::size_t place) const { return place < length ? place : place - length; }

    void read(T* to, std::size_t first, std::size_t count) const {
        const std::size_t before_end = count < length - first ? count : length - first;
        detail::copy_numbers(to, numbers + first, before_end);
        detail::copy_numbers(to + before_end, numbers, count - before_end);
    }

    /// Points each of `older` taps, which lie `apart`, at `count` numbers in one piece.
    [[gnu::noinline]] void find_taps(const T** taps, std::size_t older, std::size_t apart, const T* x,
                                     std::size_t count, T* room) const {
        const bool overlap = apart < count;
        if (overlap) { // The taps reach into the block, so it is laid out behind the past.
            read(room, oldest, length);
            detail::copy_numbers(room + length, x, count - apart);
        }
        for (std::size_t tap = 0; tap < older; ++tap) {
            const std::size_t first = wrapped(oldest + (tap * apart));
            taps[tap] = overlap ? room + (tap * apart) : numbers + first;
            if (!overlap && first + count > length) { // At most one tap straddles the ring's end.
                read(room, first, count);
                taps[tap] = room;
            }
        }
    }

    /// Returns the new place of the oldest number.
    [[gnu::noinline]] std::size_t write(const T* x, std::size_t count) const {
        if (count >= length) {
            detail::copy_numbers(numbers, x + (count - length), length);
            return 0;
        }
        const std::size_t before_end = count < length - oldest ? count : length - oldest;
        detail::copy_numbers(numbers + oldest, x, before_end);
        detail::copy_numbers(numbers, x + before_end, count - before_end);
        return wrapped(oldest + count);
    }
};

/// The numbers of scratch that `find_taps` needs for a block of at most `steps`.
constexpr std::size_t room_for_taps(std::size_t size, std::size_t taps, std::size_t dilation, std::size_t steps) {
    return taps == 1 ? 1 : ((dilation < steps ? (taps - 1) * dilation : 0) + steps) * size;
}

/// For a window of `Taps` steps of `Size` numbers, which lie `Dilation` steps apart. The last tap is the present step.
template <class T, std::size_t Size, std::size_t Taps, std::size_t Dilation>
struct past_steps {
    static constexpr std::size_t apart = Dilation * Size;
    static constexpr std::size_t length = (Taps - 1) * apart;

    /// Steps that fill whole vectors do not straddle cache lines.
    alignas(Size * sizeof(T) % 32 == 0 && widest_register_bytes > 0 ? 64 : alignof(T)) T ring[length]{};
    std::size_t oldest = 0;

    /// The step under one tap, if the present step is `x`.
    [[nodiscard]] [[gnu::always_inline]] constexpr const T* under(std::size_t tap, const T* x) const {
        const std::size_t place = oldest + (tap * apart);
        return tap + 1 == Taps ? x : ring + (tap == 0 || place < length ? place : place - length);
    }

    /// Lays the steps under the taps side by side, along an axis that has `After` numbers after it.
    template <std::size_t After>
    constexpr void gather(T* window, const T* x) const {
        for (std::size_t tap = 0; tap < Taps; ++tap) {
            const T* const step = under(tap, x);
            for (std::size_t i = 0; i < Size; ++i) {
                window[(((i / After * Taps) + tap) * After) + (i % After)] = step[i];
            }
        }
    }

    /// Number i of every step becomes `number(i)`.
    constexpr void fill(const auto& number) {
        for (std::size_t i = 0; i < length; ++i) {
            ring[i] = number(i % Size);
        }
    }

    [[gnu::always_inline]] constexpr void push(const T* x) {
        detail::copy_numbers(ring + oldest, x, Size);
        oldest = oldest + Size == length ? 0 : oldest + Size;
    }

    /// The same for a block: each tap then points at as many steps as `x` has.
    void find_taps(const T* (&taps)[Taps], const T* x, std::size_t steps, T* room) {
        ring_view<T>{ring, length, oldest}.find_taps(taps, Taps - 1, apart, x, steps * Size, room);
        taps[Taps - 1] = x;
    }

    void push(const T* x, std::size_t steps) { oldest = ring_view<T>{ring, length, oldest}.write(x, steps * Size); }
};

} // namespace ctnn::math::inline CTNN_TARGET::detail
