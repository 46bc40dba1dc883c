// Numbers, text and names as C++ source.
// Technique: `std::to_chars` gives the fewest digits that read back as the same bits, whatever the locale.
#pragma once

#include <ctnn/meta/target.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

namespace ctnn::io::inline CTNN_TARGET {

/// The shortest literal that reads back as the same finite number.
template <std::floating_point T>
std::string number_literal(T value) {
    std::array<char, 32> digits{};
    std::string literal(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    if (literal.find_first_of(".e") == std::string::npos) {
        literal += ".0"; // An integer takes no F, and has no negative zero.
    }
    return std::same_as<T, float> ? literal + 'F' : literal;
}

/// Any bytes as a literal in plain ASCII, from which they cannot break out.
inline std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const bool could_start_trigraph = c == '?' && literal.back() == '?';
        if (c == '"' || c == '\\' || could_start_trigraph) {
            literal += {'\\', c};
        } else if (c >= ' ' && c <= '~') {
            literal += c;
        } else { // An octal escape ends after three digits; a hexadecimal one would swallow the letters after it.
            const auto digit = [c](unsigned shift) {
                return static_cast<char>('0' + ((static_cast<unsigned char>(c) >> shift) & 7));
            };
            literal += {'\\', digit(6), digit(3), digit(0)};
        }
    }
    return literal + '"';
}

inline bool is_identifier(std::string_view name) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto is_allowed = [&](char c) {
        return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    };
    return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_allowed);
}

/// Whether an object at global scope cannot have this name.
inline bool is_reserved(std::string_view name) {
    constexpr std::string_view taken =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
        " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
        " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
        " float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or"
        " or_eq private protected public register reinterpret_cast requires return short signed sizeof static"
        " static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename"
        " typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
        " boost ctnn linux main NULL size_t std unix "; // Not keywords, but defined at global scope wherever ctnn is.
    return name.starts_with('_') || name.find("__") != std::string_view::npos ||
           taken.find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

} // namespace ctnn::io::inline CTNN_TARGET
