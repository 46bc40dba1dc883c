// A cheaper network that computes the same function, worked out from weights that the compiler knows.
// Technique: values decide a type. The network is a template argument by reference, so the widths and patterns that
// follow from its weights are constant expressions.
#pragma once

#include <ctnn/layers/conv.hpp>
#include <ctnn/layers/wrappers.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/simplify/merging.hpp>
#include <ctnn/simplify/packing.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn {
namespace detail::inline CTNN_TARGET::simplify {

/// `Layer` in the wrappers that say of it what those of `Old` said.
template <class Old, class Layer, bool Frozen = links_of<Old>.frozen, bool Branches = !links_of<Old>.source.empty()>
auto rewrapped() {
    if constexpr (Frozen) {
        return rewrapped<Old, frozen<Layer>, false>();
    } else if constexpr (Branches) {
        return rewrapped<Old, from<links_of<Old>.source, Layer>, false, false>();
    } else if constexpr (!links_of<Old>.label.empty()) {
        return hana::basic_type<named<links_of<Old>.label, Layer>>{};
    } else {
        return hana::basic_type<Layer>{};
    }
}

/// The type of layer `Index` in the new network, but for a name that it takes over.
template <const auto& Net, std::size_t Index>
auto rewritten() {
    using merged = merging_of<Net>;
    using old = typename merged::template written<Index>;
    if constexpr (merged::plan.layers[Index].part == role::dense) {
        return rewrapped<old, typename packed<Net, Index>::type>();
    } else if constexpr (merged::plan.layers[Index].part == role::conv) {
        using node = typename merged::template node<Index>;
        return rewrapped<old, conv<node::table::columns, node::layer::form.window,
                                   typename merged::template activation<Index>, node::layer::form.groups>>();
    } else {
        return hana::basic_type<old>{};
    }
}

template <const auto& Net, std::size_t Index>
auto renamed() {
    constexpr std::size_t giver = merging_of<Net>::plan.fates[Index].name;
    using layer = typename decltype(rewritten<Net, Index>())::type;
    if constexpr (giver == 0) {
        return hana::basic_type<layer>{};
    } else {
        return hana::basic_type<named<merging_of<Net>::template written<giver>::label, layer>>{};
    }
}

template <const auto& Net, std::size_t Index, class NewNode>
inline constexpr typename NewNode::table new_table = [] {
    if constexpr (merging_of<Net>::plan.layers[Index].part == role::dense) {
        return packed<Net, Index>::template table<NewNode>();
    } else {
        return merging_of<Net>::template table<Index>();
    }
}();

/// The old numbers of the layers that stay. In `written`, a nested network is only its last layer.
template <const auto& Net>
inline constexpr auto survivors = [] {
    struct {
        std::size_t layers[Net.depth]{}, written[Net.depth]{};
        std::size_t written_count = 0;
    } found;
    for (std::size_t i = 1, count = 0; i <= Net.depth; ++i) {
        if (merging_of<Net>::plan.fates[i].stays) {
            found.layers[count++] = i;
            if (roles_of<Net>::ends_written(i)) {
                found.written[found.written_count++] = i;
            }
        }
    }
    return found;
}();

template <const auto& Net, std::size_t... K>
constexpr auto assembled(std::index_sequence<K...> /*written*/) {
    using cheaper =
        basic_network<typename roles_of<Net>::graph::value_type, typename roles_of<Net>::template written<0>,
                      typename decltype(renamed<Net, survivors<Net>.written[K]>())::type...>;
    cheaper result;
    cheaper::for_each_table(
        []<class Node>(Node /*node*/, auto& table) {
            table = new_table<Net, survivors<Net>.layers[Node::index - 1], Node>;
        },
        result);
    return result;
}

} // namespace detail::inline CTNN_TARGET::simplify

/// `Net`, a named static constant, without dropout, dead neurons and pruned weights, and with its scalings and
/// activations folded into their neighbours where that costs no accuracy. Its sums round differently, so assert and
/// prove on the result.
template <const auto& Net>
    requires concepts::network<std::remove_cvref_t<decltype(Net)>>
inline constexpr auto simplified =
    detail::simplify::assembled<Net>(std::make_index_sequence<detail::simplify::survivors<Net>.written_count>{});

} // namespace ctnn
