// `abs` in a condition, as in `abs(out<0> - out<1>) < 0.1 * abs(in<0>)`.
// Technique: |x| is the larger of x and -x. Sums and multiples move inside that choice, and a comparison of it is an
// `any` or an `all` of plain ones, so the prover never meets it.
#pragma once

#include <ctnn/prove/condition.hpp>

namespace ctnn::detail::inline CTNN_TARGET {

/// The larger or the smaller of two expressions.
template <class Operand>
struct extreme_form {
    bool is_larger;
    Operand first, second;

    template <class Formula>
    constexpr auto each(const Formula& formula, bool turns_over = false) const {
        return extreme_form<decltype(formula(first))>{is_larger != turns_over, formula(first), formula(second)};
    }
};

template <class Operand>
inline constexpr bool is_form<extreme_form<Operand>> = true;

template <class Expression>
concept is_extreme_form = is_form<Expression> && !is_linear_form<Expression>;

template <class A, class B>
concept extreme_operands = operands<A, B> && (is_extreme_form<A> || is_extreme_form<B>);

template <class Operand, claim_number Number>
constexpr auto operator*(const extreme_form<Operand>& form, const Number& number) {
    return form.each([&](const Operand& one) { return one * number; }, as_range(number).upper <= 0);
}

/// It is found by its argument, so it leaves the C library's alone. The brackets keep Arduino's macro away.
template <form_expression Operand>
constexpr extreme_form<Operand>(abs)(const Operand& form) {
    return {true, form, -form};
}

template <class A, class B>
    requires extreme_operands<A, B>
constexpr auto operator+(const A& a, const B& b) {
    if constexpr (is_extreme_form<A>) {
        return a.each([&](const auto& one) { return one + b; });
    } else {
        return b + a;
    }
}

template <class Operand>
constexpr auto compared_with_zero(node_kind kind, const extreme_form<Operand>& form) {
    return joined(form.is_larger ? node_kind::any : node_kind::all, compared_with_zero(kind, form.first),
                  compared_with_zero(kind, form.second));
}

} // namespace ctnn::detail::inline CTNN_TARGET
