// Numbers and users' labels as text for people to read.
// Technique: `std::to_chars` knows no locale, and labels are decoded byte by byte, so the text is the same everywhere.
#pragma once

#include <ctnn/math/lanes.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

namespace ctnn::io::inline CTNN_TARGET {

/// "0.333", "-20" or "4.54e-5": at most so many significant digits.
inline std::string short_number(double value, int digits = 3) {
    if (math::is_nan(value)) {
        return "NaN"; // Its sign differs between processors.
    }
    std::array<char, 32> room{};
    std::string text(
        room.data(),
        std::to_chars(room.data(), room.data() + room.size(), value, std::chars_format::general, digits).ptr);
    if (const std::size_t e = text.find('e'); e != std::string::npos) {
        return text.substr(0, e + 1) + std::to_string(std::stoi(text.substr(e + 1)));
    }
    return text == "-0" ? "0" : text;
}

/// "1,234,567"
inline std::string with_commas(std::size_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, 1, ',');
    }
    return text;
}

/// "1 layer", "1,200 layers"
inline std::string count_of(std::size_t count, const std::string& noun) {
    return with_commas(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// One character of a label.
struct glyph {
    std::string_view shown = "\xEF\xBF\xBD"; ///< U+FFFD stands for whatever cannot be shown.
    std::size_t bytes_read = 1;
    std::size_t columns = 1; ///< In a monospaced font.
};

inline glyph first_glyph(std::string_view text) {
    // UTF-8: the first byte's leading ones count the bytes, and each further byte is 10xxxxxx.
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const auto ones = static_cast<std::size_t>(std::countl_one(byte(0)));
    const std::size_t length = std::max<std::size_t>(ones, 1);
    if (ones == 1 || ones > 4 || length > text.size()) {
        return {};
    }
    unsigned code = byte(0) & (0x7FU >> ones);
    for (std::size_t i = 1; i < length; ++i) {
        if (byte(i) >> 6U != 2) {
            return {};
        }
        code = (code << 6U) | (byte(i) & 0x3FU);
    }

    const auto among = [code](unsigned first, unsigned last) { return code >= first && code <= last; };
    constexpr unsigned least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_character =
        among(least_of_length[length], 0x10FFFF) && !among(0xD800, 0xDFFF) && !among(0xFFFE, 0xFFFF);
    // The last two ranges break a line or reverse the text that follows.
    const bool is_control = among(0, 0x1F) || among(0x7F, 0x9F) || among(0x2028, 0x202E) || among(0x2066, 0x2069);
    if (!is_character || is_control) {
        return {.bytes_read = length};
    }
    return {text.substr(0, length), length, code < 0x2E80 ? 1U : 2U}; // East Asian scripts and emoji are wide.
}

inline std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    for (glyph next; !text.empty(); text.remove_prefix(next.bytes_read)) {
        next = first_glyph(text);
        columns += next.columns;
    }
    return columns;
}

/// Any bytes as one line of valid UTF-8. Text beyond `room` columns gives way to an ellipsis.
inline std::string printable(std::string_view text, std::size_t room = std::string::npos) {
    const bool fits = columns_of(text) <= room;
    std::string line;
    std::size_t columns = 0;
    for (glyph next; !text.empty(); text.remove_prefix(next.bytes_read)) {
        next = first_glyph(text);
        columns += next.columns;
        if (!fits && columns >= room) {
            return line + "\xE2\x80\xA6";
        }
        line += next.shown;
    }
    return line;
}

} // namespace ctnn::io::inline CTNN_TARGET
