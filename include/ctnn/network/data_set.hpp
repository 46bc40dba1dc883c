// Samples with the names of their columns: what `ctnn-import` writes for a CSV file.
// Technique: `data()` and `size()` make an aggregate a contiguous range, so it goes wherever an array of samples does.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/sample.hpp>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// One cell of a row: a column's name, and its number or its word.
struct named_cell {
    const char* column;
    double number = 0;
    const char* text = nullptr;

    template <class Number>
        requires std::is_arithmetic_v<Number>
    constexpr named_cell(const char* name, Number value) : column(name), number(static_cast<double>(value)) {}
    constexpr named_cell(const char* name, const char* value) : column(name), text(value) {}
};

/// What follows `start` in `text`, or null if it does not begin so. The case of ASCII letters makes no difference.
constexpr const char* after(const char* text, const char* start) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    for (; *start != '\0'; ++start, ++text) {
        if (lower(*text) != lower(*start)) {
            return nullptr;
        }
    }
    return text;
}

/// Not constexpr, so that its name is the compiler's error.
inline void a_row_must_name_each_column_once_with_a_number_or_one_of_its_words() {}

} // namespace detail::inline CTNN_TARGET

template <std::size_t Inputs, std::size_t Targets, std::size_t Rows, math::scalar T = float>
struct data_set {
    using value_type = sample<Inputs, Targets, T>;

    std::array<const char*, Inputs> features; ///< A column of words has one for each, such as "island=Dream".
    std::array<const char*, Targets> targets; ///< The classes, or the predicted columns.
    value_type samples[Rows];

    CTNN_PER_TARGET [[nodiscard]] static constexpr std::size_t size() { return Rows; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const value_type* data() const { return samples; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const value_type* begin() const { return samples; }
    CTNN_PER_TARGET [[nodiscard]] constexpr const value_type* end() const { return samples + Rows; }
    CTNN_PER_TARGET constexpr const value_type& operator[](std::size_t row) const { return samples[row]; }

    /// The input for a row that is given by name, in any order: `input({{"mass", 3750}, {"island", "Dream"}})`.
    /// A wrong name or word, or a column left out, stops the compiler. At run time it makes every number a NaN.
    CTNN_PER_TARGET [[nodiscard]] constexpr std::array<T, Inputs>
    input(std::initializer_list<detail::named_cell> cells) const {
        std::array<T, Inputs> numbers{};
        std::array<unsigned, Inputs> times_given{};
        bool fits = true;
        for (const detail::named_cell& cell : cells) {
            std::size_t matches = 0;
            for (std::size_t i = 0; i < Inputs; ++i) {
                const char* rest = detail::after(features[i], cell.column);
                if (rest != nullptr && *rest == (cell.text == nullptr ? '\0' : '=')) {
                    rest = cell.text == nullptr ? rest : detail::after(rest + 1, cell.text);
                    const bool is_match = rest != nullptr && *rest == '\0';
                    numbers[i] = static_cast<T>(cell.text == nullptr ? cell.number : (is_match ? 1 : 0));
                    matches += is_match ? 1 : 0;
                    ++times_given[i];
                }
            }
            fits = fits && matches == 1;
        }
        for (const unsigned times : times_given) {
            fits = fits && times == 1;
        }
        if (!fits) {
            detail::a_row_must_name_each_column_once_with_a_number_or_one_of_its_words();
            numbers.fill(std::numeric_limits<T>::quiet_NaN());
        }
        return numbers;
    }
};

namespace detail::inline CTNN_TARGET {

template <std::size_t Inputs, std::size_t Targets, std::size_t Rows, class T>
inline constexpr std::size_t row_count<data_set<Inputs, Targets, Rows, T>> = Rows;

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
