// Connects layers: gives each the shapes that it reads, and so learns the shape that it writes.
// Technique: `hana::fold_left` over a tuple of types, evaluated only for the type of its result. A mistake does not
// fail inside the fold, where the backtrace would be long: it becomes a node that carries its complaint out.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/contract.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/naming.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/fold_left.hpp>
#include <boost/hana/transform.hpp>
#include <boost/hana/type.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

namespace hana = boost::hana;

/// Tensor 0 is the network's input, and tensor `Index` is the output of its layer number `Index`, counted from 1.
template <class T, std::size_t Index, std::size_t Size>
struct tensor {
    static constexpr std::size_t index = Index;
    static constexpr std::size_t size = Size;
    using values = math::values<T, Size>;
    using slot = meta::slot<Index, values>;
};

/// A layer in its place. `Owner` is the layer whose table it uses: itself, unless it is tied.
template <class Written, class Layer, std::size_t Owner, bool Frozen, class Result, class... Sources>
struct node {
    using written = Written; ///< Such as `named<"x", dense<8>>`,
    using layer = Layer;     ///< and the `on` of that.
    using result = Result;
    using sources = tensor_list<Sources...>;
    using table = typename table_for<typename Layer::parameters>::type;

    static constexpr std::size_t index = Result::index;
    static constexpr std::size_t owner = Owner;
    static constexpr std::array<std::size_t, sizeof...(Sources)> reads{Sources::index...};
    static constexpr bool frozen = Frozen;
    static constexpr bool has_table = table::rows != 0;
    static constexpr bool owns_table = has_table && Owner == index;
    static constexpr bool learns = has_table && !Frozen;
};

/// Stands for the input, and where a layer could not be connected.
template <tensor_shape Shape, meta::sentence Complaint = meta::sentence{}>
struct placeholder : layer_defaults {
    using built_in = placeholder;
    static constexpr tensor_shape output = Shape;
    static constexpr meta::sentence complaint = Complaint;
};

/// The nodes so far. Each step derives from the last, where a longer tuple would make 300 layers cost 300³.
template <class Earlier, class Node>
struct node_chain : Earlier, meta::slot<Node::index, hana::basic_type<Node>> {
    static constexpr std::size_t length = Node::index + 1;
};

struct no_nodes {};

/// Deduction finds the one base with that index.
template <std::size_t Index, class Node>
Node node_in(const meta::slot<Index, hana::basic_type<Node>>* chain);

/// The name is qualified, or argument-dependent lookup would search every base each time.
template <class Chain, std::size_t Index>
using node_at = decltype(detail::node_in<Index>(static_cast<const Chain*>(nullptr)));

/// One step of the fold: from a pointer to the nodes so far, one to those and the next layer's.
template <class T>
struct connect {
    template <class Chain, class Written, std::size_t Owner, bool Frozen, std::size_t... Reads>
    auto operator()(Chain* /*earlier*/, placed<Written, Owner, Frozen, Reads...> /*next*/) const {
        using layer = typename as_layer<Written>::type::template on<T, node_at<Chain, Reads>::layer::output...>;
        using owner = node_at<Chain, Owner>;
        static_assert(concepts::connected_layer<layer>);
        constexpr meta::sentence complaint =
            layer::complaint | meta::require(layer::output.size() > 0, "its width is 0, but must be at least 1") |
            meta::require(Owner == 0 || std::is_same_v<typename owner::layer::parameters, typename layer::parameters>,
                          "its parameters differ in shape from those of layer ", Owner);
        if constexpr (complaint.empty()) {
            using next =
                node<Written, layer, Owner == 0 ? Chain::length : owner::owner, Frozen || owner::frozen,
                     tensor<T, Chain::length, layer::output.size()>, typename node_at<Chain, Reads>::result...>;
            return static_cast<node_chain<Chain, next>*>(nullptr);
        } else {
            return (*this)(static_cast<Chain*>(nullptr), misplaced<complaint, 1>{});
        }
    }

    template <class Chain, meta::sentence Complaint, std::size_t Depth>
    auto operator()(Chain* /*earlier*/, misplaced<Complaint, Depth> /*next*/) const {
        using before = node_at<Chain, Chain::length - 1>;
        constexpr meta::sentence numbered = meta::require(false, "layer ", Chain::length, ": ", Complaint);
        using broken = node<void, placeholder<before::layer::output, numbered>, Chain::length, false,
                            tensor<T, Chain::length, before::result::size>, typename before::result>;
        if constexpr (Depth == 1) {
            return static_cast<node_chain<Chain, broken>*>(nullptr);
        } else {
            return (*this)(static_cast<node_chain<Chain, broken>*>(nullptr), misplaced<Complaint, Depth - 1>{});
        }
    }

    /// A network's layers are spliced in, so no walk needs to know of nesting.
    template <class Chain, class Net, bool Tied, std::size_t Owners, bool Frozen, std::size_t Source>
    auto operator()(Chain* earlier, placed_network<Net, Tied, Owners, Frozen, Source> /*next*/) const {
        constexpr tensor_shape given = node_at<Chain, Source>::layer::output;
        constexpr meta::sentence complaint =
            meta::require(std::is_same_v<typename Net::value_type, T>, "this network computes in another scalar type") |
            meta::require(given == Net::input_shape, "this network takes ", Net::input_shape, " but is given ", given,
                          given.size() == Net::input_size ? ": put a reshape before it" : "");
        if constexpr (complaint.empty()) {
            using moved = renumber<Chain::length - 1, Tied, Owners, Frozen, Source>;
            return hana::fold_left(hana::transform(typename Net::graph::nodes{}, moved{}), earlier, *this);
        } else {
            return (*this)(earlier, misplaced<complaint, Net::depth>{});
        }
    }

private:
    template <std::size_t Before, bool Tied, std::size_t Owners, bool Frozen, std::size_t Source>
    struct renumber {
        template <class Written, class Layer, std::size_t Owner, bool WasFrozen, class Result, class... Sources>
        auto operator()(node<Written, Layer, Owner, WasFrozen, Result, Sources...> inner) const {
            constexpr std::size_t owner = Tied && inner.has_table  ? Owners + Owner
                                          : Owner != Result::index ? Before + Owner
                                                                   : 0;
            return placed<Written, owner, Frozen || WasFrozen,
                          (Sources::index == 0 ? Source : Before + Sources::index)...>{};
        }
    };
};

template <class Chain, std::size_t... Index>
hana::basic_tuple<node_at<Chain, Index>...> as_tuple(Chain* chain, std::index_sequence<Index...> indices);

/// The nodes for a tuple of placements, as a Hana tuple that begins with the input's.
template <class T, class Input, class Placements>
auto connected_nodes() {
    constexpr tensor_shape shape = Input::shape;
    using first = node_chain<no_nodes, node<Input, placeholder<shape>, 0, false, tensor<T, 0, shape.size()>>>;
    using chain = decltype(hana::fold_left(Placements{}, static_cast<first*>(nullptr), connect<T>{}));
    constexpr std::size_t length = std::remove_pointer_t<chain>::length;
    return hana::basic_type<decltype(as_tuple(chain{}, std::make_index_sequence<length>{}))>{};
}

} // namespace ctnn::detail::inline CTNN_TARGET
