// Compile errors that are one sentence and show the values.
// Technique: a check is a constexpr function that returns text, and only the last step turns the text into an error,
// so the compiler's backtrace stays short.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace ctnn::meta::inline CTNN_TARGET {

/// Text that can be a template argument. Empty text means that all is well.
struct sentence {
    static constexpr std::size_t capacity = 319;
    char text[capacity + 1]{};

    [[nodiscard]] constexpr bool empty() const { return text[0] == '\0'; }
    [[nodiscard]] constexpr const char* data() const { return text; }
    [[nodiscard]] constexpr std::size_t size() const { return __builtin_strlen(text); }

    /// The first of two complaints.
    friend constexpr sentence operator|(const sentence& first, const sentence& second) {
        return first.empty() ? second : first;
    }
};

/// Appends words and numbers to a sentence. Another type joins in with a member `write_to(sentence_writer&)`.
class sentence_writer {
public:
    constexpr sentence_writer& operator<<(char letter) {
        if (length_ < sentence::capacity) {
            written_.text[length_++] = letter;
        }
        return *this;
    }
    constexpr sentence_writer& operator<<(const char* words) {
        for (; *words != '\0'; ++words) {
            *this << *words;
        }
        return *this;
    }
    constexpr sentence_writer& operator<<(const sentence& words) { return *this << words.data(); }

    template <std::integral Number>
    constexpr sentence_writer& operator<<(Number number) {
        if (number < Number{0}) {
            return *this << '-' << (0ULL - static_cast<unsigned long long>(number));
        }
        if (number > 9) {
            *this << number / 10;
        }
        return *this << static_cast<char>('0' + (number % 10));
    }

    template <class Part>
        requires requires(const Part& part, sentence_writer& out) { part.write_to(out); }
    constexpr sentence_writer& operator<<(const Part& part) {
        part.write_to(*this);
        return *this;
    }

    [[nodiscard]] constexpr sentence written() const { return written_; }

private:
    sentence written_;
    std::size_t length_ = 0;
};

/// A number with its noun: "1 input", "2 inputs".
struct counted {
    std::size_t count;
    const char* noun;
    constexpr void write_to(sentence_writer& out) const { out << count << ' ' << noun << (count == 1 ? "" : "s"); }
};

/// Nothing if `condition` holds, and otherwise the parts joined into a complaint.
constexpr sentence require(bool condition, const auto&... parts) {
    if (condition) {
        return {};
    }
    sentence_writer out;
    (out << ... << parts);
    return out.written();
}

#if defined(__clang__) && __cpp_static_assert < 202306L
/// Clang 19 cuts a string in a template argument after 36 characters, so it gets the sentence a few words at a time.
template <std::size_t Length>
struct words {
    char text[Length + 1]{};
};

template <auto... Pieces>
struct mistake : std::bool_constant<sizeof...(Pieces) == 0> {};

template <sentence Complaint, std::size_t Start = 0, auto... Pieces>
constexpr auto in_pieces() {
    constexpr std::size_t end = [] {
        std::size_t last = Start + 35;
        while (last < Complaint.size() && last > Start + 1 && Complaint.text[last] != ' ') {
            --last;
        }
        return last < Complaint.size() ? last : Complaint.size();
    }();
    if constexpr (Start < end) {
        constexpr auto piece = [] {
            words<end - Start> copied;
            __builtin_memcpy(copied.text, Complaint.text + Start, end - Start);
            copied.text[end - Start] = '\0'; // Unless it is written, Clang prints numbers.
            return copied;
        }();
        return in_pieces<Complaint, end + 1, Pieces..., piece>();
    } else {
        return mistake<Pieces...>{};
    }
}

template <sentence Complaint>
using shown = decltype(in_pieces<Complaint>());
#else
/// Never defined: GCC reports the incomplete type, and with it the sentence.
template <sentence Complaint>
struct mistake;

template <>
struct mistake<sentence{}> {};

template <sentence Complaint>
using shown = mistake<Complaint>;
#endif

/// `static_assert(accepted<require(...)>{})` stops the build with the complaint, if there is one. The class is complete
/// even so, which keeps a second error from following. A header that users include first includes this one first,
/// since compilers print the chain of includes too.
template <sentence Complaint, class Base = std::true_type>
struct accepted : Base {
#if __cpp_static_assert >= 202306L
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
    static_assert(Complaint.empty(), Complaint);
#pragma GCC diagnostic pop
#elif defined(__clang__)
    using pieces = shown<Complaint>;
    static_assert(pieces::value);
#else
    static_assert(sizeof(mistake<Complaint>) != 0);
#endif
};

} // namespace ctnn::meta::inline CTNN_TARGET
