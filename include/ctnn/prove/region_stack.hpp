// The regions that wait their turn, each as a record of doubles with its length at both ends.
// Technique: a job in the compiler must be a plain value, so its stack is a fixed array. Elsewhere, if there is a heap,
// the stack moves there when it is full, and the search goes as deep as it needs.
#pragma once

#include <ctnn/meta/boxed.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET {

/// The memory of a stack that can grow.
class stack_heap {
public:
    /// 1 GB. A search that needs more has lost its way.
    static constexpr std::size_t largest = std::size_t{1} << 27U;

    double* numbers = nullptr;
    std::size_t capacity = 0;

    constexpr stack_heap() = default;
    stack_heap(const stack_heap&) = delete;
    constexpr ~stack_heap() { replace(nullptr); }

    constexpr bool grow(std::size_t used, std::size_t wanted) {
        if constexpr (meta::has_heap) {
            if (wanted <= largest) {
                capacity = 2 * wanted < largest ? 2 * wanted : largest;
                auto* const larger = new double[capacity];
                for (std::size_t i = 0; i < used; ++i) {
                    larger[i] = numbers[i];
                }
                replace(larger);
            }
        }
        return wanted <= capacity;
    }

private:
    constexpr void replace(double* by) {
        if constexpr (meta::has_heap) {
            delete[] numbers;
        }
        numbers = by;
    }
};

class region_stack {
public:
    std::size_t count = 0;

    constexpr void attach(double* numbers, std::size_t capacity) { *this = {count, used_, numbers, capacity, nullptr}; }
    constexpr void attach(stack_heap& heap) { *this = {count, used_, heap.numbers, heap.capacity, &heap}; }

    /// Whether a record of that length fits.
    constexpr bool reserve(std::size_t length) {
        if (used_ + length + 2 > capacity_ && heap_ != nullptr && heap_->grow(used_, used_ + length + 2)) {
            attach(*heap_);
        }
        return used_ + length + 2 <= capacity_;
    }

    /// Where to write the record, which must fit.
    constexpr double* push(std::size_t length) {
        double* const record = numbers_ + used_ + 1;
        record[-1] = record[length] = static_cast<double>(length);
        used_ += length + 2;
        ++count;
        return record;
    }

    /// The last record, which stays readable until the next is pushed.
    constexpr double* pop() {
        used_ -= static_cast<std::size_t>(numbers_[used_ - 1]) + 2;
        --count;
        return numbers_ + used_ + 1;
    }

    /// Hands the first record, which is the largest region, to `take(begin, end)`.
    constexpr void give(const auto& take) {
        const std::size_t length = static_cast<std::size_t>(numbers_[0]) + 2;
        take(numbers_ + 1, numbers_ + length - 1);
        for (std::size_t i = length; i < used_; ++i) {
            numbers_[i - length] = numbers_[i];
        }
        used_ -= length;
        --count;
    }

    constexpr void clear() { count = used_ = 0; }

    /// Makes the first record the last, by three reversals.
    constexpr void raise_first() {
        const std::size_t length = static_cast<std::size_t>(numbers_[0]) + 2;
        reverse(0, length);
        reverse(length, used_);
        reverse(0, used_);
    }

    constexpr region_stack() = default;

private:
    constexpr region_stack(std::size_t records, std::size_t used, double* numbers, std::size_t capacity,
                           stack_heap* heap)
        : count(records), used_(used), numbers_(numbers), capacity_(capacity), heap_(heap) {}

    constexpr void reverse(std::size_t first, std::size_t end) {
        for (; first + 1 < end; ++first, --end) {
            const double kept = numbers_[first];
            numbers_[first] = numbers_[end - 1];
            numbers_[end - 1] = kept;
        }
    }

    std::size_t used_ = 0;
    double* numbers_{};
    std::size_t capacity_ = 0;
    stack_heap* heap_{};
};

} // namespace ctnn::detail::inline CTNN_TARGET
