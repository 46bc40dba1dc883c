// Conditions on a network's inputs and outputs, written as C++: `out<0> - out<1> > 0.5 || in<0> < 0`.
// Technique: expression templates whose types only count. The tree itself is a value, in prefix order, so one prover
// serves every condition, and a negation is carried out at once.
#pragma once

#include <ctnn/math/range.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// What an expression needs: room, and a network with at least so many inputs and outputs.
struct extents {
    std::size_t nodes = 0, terms = 0, inputs = 0, outputs = 0;

    friend constexpr extents operator+(const extents& a, const extents& b) {
        return {a.nodes + b.nodes, a.terms + b.terms, a.inputs > b.inputs ? a.inputs : b.inputs,
                a.outputs > b.outputs ? a.outputs : b.outputs};
    }
};

/// A factor is a range because a product of the user's numbers, or a decimal in a file, need not be a double.
struct term {
    bool is_output;
    std::size_t index;
    math::range factor;
};

template <std::size_t Terms, std::size_t Inputs, std::size_t Outputs>
struct linear_form {
    static constexpr extents needs{0, Terms, Inputs, Outputs};

    term terms[Terms == 0 ? 1 : Terms];
    math::range constant;
};

enum class node_kind : std::uint8_t { all, any, positive, not_negative };

/// `all` or `any` of the nodes that follow it, or a comparison of a sum of terms with zero.
struct condition_node {
    node_kind kind;
    std::size_t size; ///< Of its subtree, itself included.
    std::size_t first_term, term_count;
    math::range constant;

    [[nodiscard]] constexpr bool compares() const { return kind >= node_kind::positive; }
};

template <std::size_t Nodes, std::size_t Terms, std::size_t Inputs, std::size_t Outputs>
struct condition {
    static constexpr extents needs{Nodes, Terms, Inputs, Outputs};

    condition_node nodes[Nodes];
    term terms[Terms == 0 ? 1 : Terms];
    std::size_t node_count, term_count;

    /// Appends the nodes of another tree from `first` on, and all its terms.
    constexpr void append(const auto& other, std::size_t first = 0) {
        for (std::size_t i = first; i < other.node_count; ++i) {
            nodes[node_count] = other.nodes[i];
            nodes[node_count++].first_term += term_count;
        }
        for (std::size_t i = 0; i < other.term_count; ++i) {
            terms[term_count++] = other.terms[i];
        }
    }

    /// Adds to a tree whose root is `all` or `any`. A root of the same kind is merged, which keeps trees shallow.
    constexpr void adopt(const auto& child) {
        append(child, child.nodes[0].kind == nodes[0].kind ? 1 : 0);
        nodes[0].size = node_count;
    }

    /// With no children yet, `all` is true and `any` is false.
    static constexpr condition of(node_kind kind) { return {{{kind, 1, 0, 0, {}}}, {}, 1, 0}; }
};

template <class Expression>
inline constexpr bool is_linear_form = false;
template <std::size_t... Size>
inline constexpr bool is_linear_form<linear_form<Size...>> = true;

/// A number that depends on inputs or outputs. Another kind of form has `+`, `*` and `compared_with_zero` of its own,
/// and gets the other operators from here.
template <class Expression>
inline constexpr bool is_form = is_linear_form<Expression>;

template <class Expression>
inline constexpr bool is_condition = false;
template <std::size_t... Size>
inline constexpr bool is_condition<condition<Size...>> = true;

template <class Number>
concept claim_number =
    (std::is_arithmetic_v<Number> && !std::is_same_v<Number, bool>) || std::is_same_v<Number, math::range>;

template <class Expression>
concept form_expression = is_form<Expression>;

template <class A, class B>
concept operands = (is_form<A> && (is_form<B> || claim_number<B>)) || (claim_number<A> && is_form<B>);

template <class A, class B>
concept linear_operands = operands<A, B> && is_form<A> == is_linear_form<A> && is_form<B> == is_linear_form<B>;

template <class Expression>
concept condition_expression = is_condition<Expression>;

template <claim_number Number>
constexpr math::range as_range(const Number& number) {
    if constexpr (std::is_same_v<Number, math::range>) {
        return number;
    } else {
        const auto nearest = static_cast<double>(number);
        const bool exact = sizeof(Number) <= 4 || std::is_same_v<Number, double> ||
                           (math::is_within(nearest, 0x1p53) && static_cast<Number>(nearest) == number);
        return exact || !math::is_within(nearest, 0x1p450)
                   ? math::range::of(nearest)
                   : math::range{math::next_below(nearest), math::next_above(nearest)};
    }
}

template <class Operand>
constexpr auto as_form(const Operand& operand) {
    if constexpr (is_form<Operand>) {
        return operand;
    } else {
        return linear_form<0, 0, 0>{{}, as_range(operand)};
    }
}

template <std::size_t Terms, std::size_t Inputs, std::size_t Outputs, claim_number Number>
constexpr auto operator*(linear_form<Terms, Inputs, Outputs> form, const Number& number) {
    for (term& one : form.terms) {
        one.factor = one.factor * as_range(number);
    }
    form.constant = form.constant * as_range(number);
    return form;
}

template <claim_number Number, form_expression Form>
constexpr auto operator*(const Number& number, const Form& form) {
    return form * number;
}

template <form_expression Form, claim_number Number>
constexpr auto operator/(const Form& form, const Number& number) {
    return form * as_range(number).reciprocal();
}

template <form_expression Form>
constexpr auto operator-(const Form& form) {
    return form * -1;
}

template <class A, class B>
    requires linear_operands<A, B>
constexpr auto operator+(const A& a, const B& b) {
    const auto left = as_form(a);
    const auto right = as_form(b);
    constexpr std::size_t first = decltype(left)::needs.terms;
    constexpr extents needs = decltype(left)::needs + decltype(right)::needs;
    linear_form<needs.terms, needs.inputs, needs.outputs> sum{{}, left.constant + right.constant};
    for (std::size_t i = 0; i < needs.terms; ++i) {
        sum.terms[i] = i + 1 <= first ? left.terms[i] : right.terms[i - first];
    }
    return sum;
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator-(const A& a, const B& b) {
    return a + -as_form(b);
}

template <std::size_t Terms, std::size_t Inputs, std::size_t Outputs>
constexpr auto compared_with_zero(node_kind kind, const linear_form<Terms, Inputs, Outputs>& form) {
    condition<1, Terms, Inputs, Outputs> comparison{{{kind, 1, 0, Terms, form.constant}}, {}, 1, Terms};
    for (std::size_t i = 0; i < Terms; ++i) {
        comparison.terms[i] = form.terms[i];
    }
    return comparison;
}

template <class A, class B>
constexpr auto joined(node_kind kind, const A& a, const B& b) {
    constexpr extents needs = A::needs + B::needs;
    auto both = condition<needs.nodes + 1, needs.terms, needs.inputs, needs.outputs>::of(kind);
    both.adopt(a);
    both.adopt(b);
    return both;
}

template <condition_expression A, condition_expression B>
constexpr auto operator&&(const A& a, const B& b) {
    return joined(node_kind::all, a, b);
}

template <condition_expression A, condition_expression B>
constexpr auto operator||(const A& a, const B& b) {
    return joined(node_kind::any, a, b);
}

/// De Morgan's laws, and "not x > 0" is "-x >= 0".
template <condition_expression Condition>
constexpr Condition operator!(Condition negated) {
    for (condition_node& node : negated.nodes) {
        using enum node_kind;
        node.kind = node.kind == all ? any : node.kind == any ? all : node.kind == positive ? not_negative : positive;
        node.constant = -node.constant;
    }
    for (term& one : negated.terms) {
        one.factor = -one.factor;
    }
    return negated;
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator>(const A& a, const B& b) {
    return compared_with_zero(node_kind::positive, a - b);
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator>=(const A& a, const B& b) {
    return compared_with_zero(node_kind::not_negative, a - b);
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator<(const A& a, const B& b) {
    return compared_with_zero(node_kind::positive, b - a);
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator<=(const A& a, const B& b) {
    return compared_with_zero(node_kind::not_negative, b - a);
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator==(const A& a, const B& b) {
    return a >= b && a <= b;
}

template <class A, class B>
    requires operands<A, B>
constexpr auto operator!=(const A& a, const B& b) {
    return a > b || a < b;
}

} // namespace detail::inline CTNN_TARGET

template <std::size_t Index>
inline constexpr detail::linear_form<1, Index + 1, 0> in{{{false, Index, {1, 1}}}, {0, 0}};

template <std::size_t Index>
inline constexpr detail::linear_form<1, 0, Index + 1> out{{{true, Index, {1, 1}}}, {0, 0}};

} // namespace ctnn
