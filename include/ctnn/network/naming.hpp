// Resolves the names in a topology: which tensors each layer reads, and whose parameters it uses.
// Technique: what the wrappers say is copied into one constexpr array, so finding a name is an ordinary loop.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/meta/sentence.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// A layer as it was written, with numbers in place of names. Tensor 0 is the input, and tensor i the output of layer
/// i. `Owner` is the layer that it is tied to, or 0.
template <class Written, std::size_t Owner, bool Frozen, std::size_t... Reads>
struct placed {};

/// The same for a network inside another. If it is tied, the layers that own its parameters follow layer `Owners`.
template <class Net, bool Tied, std::size_t Owners, bool Frozen, std::size_t Source>
struct placed_network {};

/// Stands for `Depth` layers whose names are wrong.
template <meta::sentence Complaint, std::size_t Depth>
struct misplaced {};

/// What the wrappers of layers/wrappers.hpp have said about a layer.
struct links {
    layer_name label, source, owner;
    bool frozen = false;
    bool stands_for_input = false;
    std::size_t depth = 1; ///< More for a network, whose layers each get a number.
};

template <class Layer>
concept nests_a_network = requires { typename as_layer<Layer>::type::nested; };

template <class Layer>
inline constexpr links links_of = [] {
    links found;
    if constexpr (requires { Layer::label; }) {
        found.label = Layer::label;
    }
    if constexpr (requires { Layer::source; }) {
        found.source = Layer::source;
    }
    if constexpr (requires { Layer::owner; }) {
        found.owner = Layer::owner;
    }
    if constexpr (nests_a_network<Layer>) {
        found.depth = as_layer<Layer>::type::nested::depth;
    }
    found.frozen = requires { Layer::is_frozen; };
    found.stands_for_input = requires { Layer::stands_for_input; };
    return found;
}();

template <class Layer>
constexpr auto also_read_by() {
    if constexpr (requires { typename Layer::also_reads; }) {
        return typename Layer::also_reads{};
    } else {
        return layer_names<>{};
    }
}

/// A *position* counts what was written, from the input at 0.
template <class... Written>
struct name_table {
    static constexpr links all[sizeof...(Written)] = {links_of<Written>...};

    /// The tensor that each position gives.
    static constexpr auto tensor_at = [] {
        std::array<std::size_t, sizeof...(Written)> tensors{};
        for (std::size_t i = 1; i < tensors.size(); ++i) {
            tensors[i] = tensors[i - 1] + all[i].depth;
        }
        return tensors;
    }();

    /// The position called `name` among those before `end`, or `end` if there is none.
    static constexpr std::size_t find(const layer_name& name, std::size_t end) {
        std::size_t i = 0;
        if (name == layer_name{"input"} || name == all[0].label) {
            while (i + 1 < end && all[i + 1].stands_for_input) {
                ++i;
            }
            return i;
        }
        while (i < end && all[i].label != name) {
            ++i;
        }
        return i;
    }

    static constexpr meta::sentence require_known(const layer_name& name, std::size_t end) {
        return meta::require(name.empty() || find(name, end) < end, "no earlier layer is named ", name);
    }

    template <class Layer, std::size_t Position, layer_name... Also>
    static auto resolve(layer_names<Also...> /*also*/) {
        constexpr links said = links_of<Layer>;
        constexpr std::size_t owner = said.owner.empty() ? 0 : find(said.owner, Position);
        constexpr meta::sentence complaint =
            (require_known(said.source, Position) | require_known(said.owner, Position) |
             meta::require(said.label.empty() || find(said.label, Position) == Position, "the name ", said.label,
                           " is taken") |
             meta::require(said.owner.empty() || (owner > 0 && all[owner].depth == said.depth),
                           "its parameters differ in shape from those of ", said.owner)) |
            (meta::sentence{} | ... | require_known(Also, Position));
        constexpr std::size_t source = tensor_at[said.source.empty() ? Position - 1 : find(said.source, Position)];

        if constexpr (!complaint.empty()) {
            return misplaced<complaint, said.depth>{};
        } else if constexpr (nests_a_network<Layer>) {
            return placed_network<typename as_layer<Layer>::type::nested, owner != 0,
                                  tensor_at[owner == 0 ? 0 : owner - 1], said.frozen, source>{};
        } else {
            return placed<Layer, tensor_at[owner], said.frozen, source, tensor_at[find(Also, Position)]...>{};
        }
    }
};

template <class Input, class... Layers, std::size_t... I>
auto resolve_names(std::index_sequence<I...> /*layers*/) -> boost::hana::basic_tuple<
    decltype(name_table<Input, Layers...>::template resolve<Layers, I + 1>(also_read_by<Layers>()))...>;

/// A Hana tuple with one of the three structs above for each layer.
template <class Input, class... Layers>
using placements = decltype(resolve_names<Input, Layers...>(std::index_sequence_for<Layers...>{}));

} // namespace ctnn::detail::inline CTNN_TARGET
