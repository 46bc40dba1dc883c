// Refuses, with a sentence, a plain call that is sure to pass a compiler's limit on one constant expression.
// Technique: a constant expression fails if it calls a function that is not constexpr, and the compiler then prints
// that function's template arguments. At run time the call is never made.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <cstdint>

namespace ctnn::meta::inline CTNN_TARGET {

/// What a piece of work costs the two compilers at the least: Clang counts statements, and GCC operations.
struct least_cost {
    std::uint64_t statements, operations;
};

template <class Complaint>
void too_long_for_the_compiler() {}

template <sentence Complaint>
constexpr void require_short(std::uint64_t repeats, least_cost each) {
#ifdef __clang__
    const bool is_long = repeats * each.statements > 1U << 20U;
#else
    const bool is_long = repeats * each.operations > 1U << 25U;
#endif
    if (__builtin_is_constant_evaluated() && is_long) {
        too_long_for_the_compiler<shown<Complaint>>();
    }
}

} // namespace ctnn::meta::inline CTNN_TARGET
