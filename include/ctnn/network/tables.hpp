// The parameters of a whole network: one table for each layer that owns one, and nothing else.
// Technique: a class inherits a pack of slots, and the same pack expands into its constructor's parameters. Those have
// known types, so designated initialisers work.
#pragma once

#include <ctnn/layers/parameters.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/meta/walk.hpp>
#include <ctnn/network/graph.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn {

/// Opens the parameters of a generated header: each layer's table as it is stored, a line for each input and then the
/// biases. It costs the compiler no step for each weight.
struct stored_tables {};

namespace detail::inline CTNN_TARGET {

/// A node's table: plain, or with `InLanes` in the form that a long job in the compiler prefers.
template <class Node, bool InLanes>
struct table_form {
    using type = typename Node::table;
};

template <concepts::matrix_only Node>
    requires kernels::evaluates_in_lanes
struct table_form<Node, true> {
    using type = math::lane_table<typename Node::table::value_type, Node::table::rows, Node::table::columns>;
};

template <class Node, bool InLanes>
using table_slot = meta::slot<Node::owner, typename table_form<Node, InLanes>::type>;

template <class Node>
using layout_of = section_layout<typename Node::layer::parameters>;

/// One table of a generated header. It takes a step for each row, and checks that none is short.
template <class Node>
struct stored_table {
    using table = typename Node::table;
    table value{};

    template <std::size_t... Columns>
    constexpr stored_table(const typename table::value_type (&... rows)[Columns]) {
        constexpr bool fits = std::is_same_v<std::index_sequence<table::columns, Columns...>,
                                             std::index_sequence<Columns..., table::columns>> &&
                              sizeof...(rows) == table::rows;
        static_assert(meta::accepted<meta::require(fits, "layer ", Node::index, ": its stored table must have ",
                                                   meta::counted{table::rows, "row"}, " of ",
                                                   meta::counted{table::columns, "number"})>{});
        if constexpr (fits) {
            value = {{__builtin_bit_cast(typename table::row, rows)...}};
        }
    }
};

/// The parameters of owner number `I`, unless that is the last: then a type that nothing converts to.
template <std::size_t I, class... Owners>
struct unless_last {
    struct type;
};

template <class First, class Second, class... More>
struct unless_last<0, First, Second, More...> {
    using type = typename First::layer::parameters;
};

template <std::size_t I, class First, class... More>
    requires(I > 0)
struct unless_last<I, First, More...> : unless_last<I - 1, More...> {};

template <bool InLanes, class... Owners>
struct table_slots : table_slot<Owners, InLanes>... {
private:
    template <std::size_t I>
    using given = const typename unless_last<I, Owners...>::type&;

    static constexpr meta::sentence too_few(std::size_t count) {
        return meta::require(false, "this network was given the parameters of ", meta::counted{count, "layer"},
                             " but needs those of ", sizeof...(Owners));
    }

public:
    /// All zeros.
    constexpr table_slots() : table_slot<Owners, InLanes>{}... {}

    /// By hand: one argument for each layer that has parameters.
    constexpr table_slots(const typename Owners::layer::parameters&... parameters)
        requires(!InLanes && sizeof...(Owners) > 0)
        : table_slot<Owners, false>{layout_of<Owners>::stored(parameters)}... {}

    constexpr table_slots(stored_tables /*tag*/, const stored_table<Owners>&... tables)
        requires(!InLanes)
        : table_slot<Owners, false>{tables.value}... {}

    /// Here to be refused: layers were omitted. No pack can be deduced from braces, so the likely counts are spelt out.
    constexpr table_slots(given<0> /*first*/) : table_slots() { static_assert(meta::accepted<too_few(1)>{}); }
    constexpr table_slots(given<0> /*first*/, given<1> /*second*/) : table_slots() {
        static_assert(meta::accepted<too_few(2)>{});
    }
    constexpr table_slots(given<0> /*first*/, given<1> /*second*/, given<2> /*third*/) : table_slots() {
        static_assert(meta::accepted<too_few(3)>{});
    }
};

template <class Node>
struct visit_tables {
    static constexpr void run(const auto& visit, auto&... sets) { visit(Node{}, sets.template table<Node>()...); }
};

template <class Graph, std::size_t I>
using table_owner = typename Graph::template node<Graph::owners[I]>;

template <class Graph, bool InLanes = false, class = std::make_index_sequence<Graph::owners.size()>>
struct tables_of;

template <class Graph, bool InLanes, std::size_t... I>
struct tables_of<Graph, InLanes, std::index_sequence<I...>> : table_slots<InLanes, table_owner<Graph, I>...> {
    using table_slots<InLanes, table_owner<Graph, I>...>::table_slots;

    static constexpr bool in_lanes = InLanes;

    template <class Node>
    constexpr auto& table() {
        return static_cast<table_slot<Node, InLanes>&>(*this).value;
    }

    template <class Node>
    [[nodiscard]] constexpr const auto& table() const {
        return static_cast<const table_slot<Node, InLanes>&>(*this).value;
    }

    /// Calls `visit(node, tables...)` for each layer that owns a table, with its table in each of `sets`.
    static constexpr void for_each_table(const auto& visit, auto&... sets) {
        meta::walk<visit_tables, hana::basic_tuple<table_owner<Graph, I>...>>::run(visit, sets...);
    }

    /// Copies the tables of a set in either form.
    template <bool OtherInLanes>
    constexpr void assign(const tables_of<Graph, OtherInLanes>& other) {
        if constexpr (OtherInLanes == InLanes) {
            *this = other;
        } else {
            for_each_table([](auto /*node*/, auto& to, const auto& from) { math::map_rows(to, math::unchanged, from); },
                           *this, other);
        }
    }
};

inline constexpr no_parameters no_table{};

/// Call it by its qualified name: argument-dependent lookup would search every base of a deep network's tables.
template <class Node>
[[gnu::always_inline]] constexpr const auto& table_in(const auto& tables) {
    if constexpr (Node::has_table) {
        return tables.template table<Node>();
    } else {
        return no_table;
    }
}

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
