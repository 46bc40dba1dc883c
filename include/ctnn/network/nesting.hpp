// Builds a network that has others among its layers from those networks themselves.
// Technique: `hana::filter` picks the layers that take an argument, and their pack becomes a constructor's parameters.
#pragma once

#include <ctnn/network/graph.hpp>
#include <ctnn/network/naming.hpp>
#include <ctnn/network/tables.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/bool.hpp>
#include <boost/hana/filter.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// Copies the tables of `from` to the layers of `to` that follow its layer `Before`.
template <std::size_t Before, class Graph, class Net>
constexpr void copy_tables(tables_of<Graph>& to, const Net& from) {
    const auto copy = [&]<class Node>(Node /*node*/, const auto& table) {
        to.template table<typename Graph::template node<Before + Node::index>>() = table;
    };
    Net::tables::for_each_table(copy, from);
}

/// The constructor's argument for what was written at one position, whose layers end with number `Last`.
template <class Graph, class Written, std::size_t Last>
struct argument_for {
    using node = typename Graph::template node<Last>;
    using type = typename node::layer::parameters;
    static constexpr bool is_needed = node::owns_table;

    static constexpr void store(tables_of<Graph>& tables, const type& given) {
        tables.template table<node>() = layout_of<node>::stored(given);
    }
};

template <class Graph, nests_a_network Written, std::size_t Last>
struct argument_for<Graph, Written, Last> {
    using type = typename as_layer<Written>::type::nested;
    static constexpr bool is_needed = type::parameter_count > 0 && links_of<Written>.owner.empty();

    static constexpr void store(tables_of<Graph>& tables, const type& given) {
        copy_tables<Last - type::depth>(tables, given);
    }
};

template <class Graph, class Arguments>
struct nesting_tables;

template <class Graph, class... Argument>
struct nesting_tables<Graph, hana::basic_tuple<Argument...>> : tables_of<Graph> {
    using tables_of<Graph>::tables_of;

    /// One argument for each layer that has parameters. For a network, that is the network.
    constexpr nesting_tables(const typename Argument::type&... given)
        requires(sizeof...(Argument) > 0)
    {
        (Argument::store(*this, given), ...);
    }
};

template <class Graph, class Input, class... Layers, std::size_t... I>
auto needed_arguments(std::index_sequence<I...> /*layers*/) {
    using all = hana::basic_tuple<argument_for<Graph, Layers, name_table<Input, Layers...>::tensor_at[I + 1]>...>;
    return hana::filter(all{}, [](auto argument) { return hana::bool_c<argument.is_needed>; });
}

template <class T, class... Layers>
struct storage {
    using type = tables_of<typename topology<T, Layers...>::graph>;
};

template <class T, class Input, class... Layers>
    requires(topology<T, Input, Layers...>::complaint.empty() && !meta::all_of<!nests_a_network<Layers>...>)
struct storage<T, Input, Layers...> {
    using graph = typename topology<T, Input, Layers...>::graph;
    using type =
        nesting_tables<graph,
                       decltype(needed_arguments<graph, Input, Layers...>(std::index_sequence_for<Layers...>{}))>;
};

/// The base class of a network.
template <class T, class... Layers>
using storage_for = typename storage<T, Layers...>::type;

} // namespace ctnn::detail::inline CTNN_TARGET
