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

/// Both compilers get both limits, so that what builds on one builds on the other.
template <sentence Complaint>
constexpr void require_short(std::uint64_t repeats, least_cost each) {
    if (__builtin_is_constant_evaluated() &&
        (repeats * each.statements > 1'000'000 || repeats * each.operations > 32'000'000)) {
        too_long_for_the_compiler<shown<Complaint>>();
    }
}

} // namespace ctnn::meta::inline CTNN_TARGET
