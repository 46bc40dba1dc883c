// Whether a member of a class still describes another, such as `bounds` and `forward`. It does not if an heir has
// replaced the second and merely inherited the first.
// Technique: C++20 cannot ask which class declares a static member. But a member's address can be a template argument,
// and the compiler spells that with its class in `__PRETTY_FUNCTION__`.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

/// Lets a template look up the member `name` in any class: as it is, or as a function with a given signature.
#define CTNN_DETAIL_MEMBER(name)                                                                                       \
    struct name {                                                                                                      \
        static constexpr const char* text = "::" #name;                                                                \
        template <class Class>                                                                                         \
        using plain = ::ctnn::meta::address<&Class::name>;                                                             \
        template <class Class, class Signature>                                                                        \
        using typed = ::ctnn::meta::address<static_cast<Signature*>(&Class::name)>;                                    \
    }

namespace ctnn::meta::inline CTNN_TARGET {

template <auto Member>
struct address {
    /// GCC: "... Member = (& shape::bounds)]". Clang: "... [Member = &shape::bounds]".
    static constexpr const char* spelling() { return __PRETTY_FUNCTION__; }
};

constexpr bool begins_with(const char* text, const char* start) {
    while (*start != '\0' && *text == *start) {
        ++text;
        ++start;
    }
    return *start == '\0';
}

/// A hash (FNV-1a) of all that comes before the last `member` in such a spelling, which is the name of a class.
constexpr std::uint64_t class_in(const char* spelling, const char* member) {
    while (*spelling != '[' ||
           !(begins_with(spelling, "[Member = ") || begins_with(spelling, "[with auto Member = "))) {
        ++spelling;
    }
    while (*spelling++ != '=') {
    }
    std::uint64_t hash = 0xCBF29CE484222325;
    std::uint64_t before_member = 0;
    for (; *spelling != '\0'; ++spelling) {
        before_member = *spelling == ':' && begins_with(spelling, member) ? hash : before_member;
        if (*spelling != ' ' && *spelling != '(' && *spelling != '&') {
            hash = (hash ^ static_cast<unsigned char>(*spelling)) * 0x100000001B3;
        }
    }
    return before_member;
}

/// A member by its `Name`. If it is a template or overloaded, it is the first that has one of the signatures.
template <class Name, class... Signatures>
struct member {
    template <class Class, class Signature = void, class... More>
    static constexpr auto first_typed() {
        if constexpr (std::is_void_v<Signature>) {
            return nullptr;
        } else if constexpr (requires { typename Name::template typed<Class, Signature>; }) {
            return typename Name::template typed<Class, Signature>{};
        } else {
            return first_typed<Class, More...>();
        }
    }

    /// Its `address` in `Class`, or `nullptr`.
    template <class Class>
    static constexpr auto in() {
        if constexpr (requires { typename Name::template plain<Class>; }) {
            return typename Name::template plain<Class>{};
        } else {
            return first_typed<Class, Signatures...>();
        }
    }

    /// Stands for the class that declares it, which is `Class` or a base. It is 0 if the member was not found.
    template <class Class>
    static constexpr std::uint64_t declarer() {
        if constexpr (std::is_null_pointer_v<decltype(in<Class>())>) {
            return 0;
        } else {
            return class_in(decltype(in<Class>())::spelling(), Name::text);
        }
    }
};

/// The same for `Class` itself, since every class declares an assignment of its own.
template <class Class>
inline constexpr std::uint64_t own_declarer =
    class_in(address<static_cast<Class& (Class::*)(const Class&)>(&Class::operator=)>::spelling(), "::operator=");

/// ctnn's own classes name themselves as `built_in`, which spares the compiler all that spelling.
template <class Class>
concept built_in = std::is_same_v<typename Class::built_in, Class>;

template <class Class, class Subject>
concept keeps_built_in =
    std::is_same_v<decltype(Subject::template in<Class>()), decltype(Subject::template in<typename Class::built_in>())>;

template <class Class, class Statement>
inline constexpr std::uint64_t declarer_of = Statement::template declarer<Class>();

/// The member `Statement` was written beside the member `Subject`, or with that in view.
template <class Class, class Subject, class Statement>
concept describes =
    built_in<Class> || keeps_built_in<Class, Subject> ||
    (declarer_of<Class, Statement> != 0 && (declarer_of<Class, Statement> == declarer_of<Class, Subject> ||
                                            declarer_of<Class, Statement> == own_declarer<Class>));

/// The members that layers, activations, cells and operations are described by.
namespace members {

CTNN_DETAIL_MEMBER(forward);
CTNN_DETAIL_MEMBER(forward_in);
CTNN_DETAIL_MEMBER(backward);
CTNN_DETAIL_MEMBER(backward_from_output);
CTNN_DETAIL_MEMBER(weighted_sums);
CTNN_DETAIL_MEMBER(gives_probabilities);
CTNN_DETAIL_MEMBER(matrix_only);
CTNN_DETAIL_MEMBER(stochastic);
CTNN_DETAIL_MEMBER(stepwise);
CTNN_DETAIL_MEMBER(ends_sequence);
CTNN_DETAIL_MEMBER(along_time);
CTNN_DETAIL_MEMBER(resume);
CTNN_DETAIL_MEMBER(bounds);
CTNN_DETAIL_MEMBER(only_moves);
CTNN_DETAIL_MEMBER(matrix_inputs);
CTNN_DETAIL_MEMBER(list_terms);
CTNN_DETAIL_MEMBER(roundings);
CTNN_DETAIL_MEMBER(order_margin);
CTNN_DETAIL_MEMBER(form);
CTNN_DETAIL_MEMBER(to_left);
CTNN_DETAIL_MEMBER(to_right);
CTNN_DETAIL_MEMBER(right_weight);
CTNN_DETAIL_MEMBER(step);
CTNN_DETAIL_MEMBER(step_back);
CTNN_DETAIL_MEMBER(step_bounds);

} // namespace members

/// For an activation or an operation, whose `forward` is a formula.
template <class Class, class Name, class... Signatures>
concept describes_formula = describes<Class, member<members::forward>, member<Name, Signatures...>>;

} // namespace ctnn::meta::inline CTNN_TARGET
