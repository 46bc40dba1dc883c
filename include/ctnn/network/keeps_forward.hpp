// Whether a layer still computes what its inherited description says. The prover and the quantiser both rely on that.
// Technique: a function's address is a template argument, so two functions are compared by comparing two types.
#pragma once

#include <ctnn/network/wiring.hpp>

#include <type_traits>

namespace ctnn::detail {

template <auto Function>
struct function_identity {};

/// False for an heir that has replaced the `forward` of the layer that it names as `bounded`.
template <class Node, class... Source>
constexpr bool keeps_forward(tensor_list<Source...> /*sources*/) {
    using layer = typename Node::layer;
    if constexpr (requires { requires !std::is_same_v<typename layer::bounded, layer>; }) {
        using forward =
            void (*)(const typename Node::table&, typename Node::result::values&, const typename Source::values&...);
        return requires {
            requires std::is_same_v<function_identity<static_cast<forward>(&layer::forward)>,
                                    function_identity<static_cast<forward>(&layer::bounded::forward)>>;
        };
    } else {
        return true;
    }
}

} // namespace ctnn::detail
