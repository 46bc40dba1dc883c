// One layer's table in a generated header: a line for each input, then the biases. This is stored format 1.
// Technique: the text has the table's own layout, so the compiler copies whole rows and takes no step for each weight.
#pragma once

#include <ctnn/io/cpp_text.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <string>

namespace ctnn::io::inline CTNN_TARGET {

/// Appends an argument for the `stored_tables` constructor. `numbers` are finite, row after row.
template <std::floating_point T>
void append_table(std::string& text, std::span<const T> numbers, std::size_t columns) {
    constexpr std::size_t per_line = sizeof(T) == 4 ? 8 : 4;
    text += "    {";
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::size_t column = i % columns;
        if (column == 0) {
            text += i == 0 ? "{" : "},\n     {";
        } else {
            text += column % per_line == 0 ? ",\n      " : ", ";
        }
        text += number_literal(numbers[i]);
    }
    text += "}},\n";
}

} // namespace ctnn::io::inline CTNN_TARGET
