// The forward walk: every layer in turn, each on the tensors that it reads.
// Technique: the pack of nodes is expanded into straight-line code, so the topology costs nothing at run time.
#pragma once

#include <ctnn/meta/walk.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/memory_plan.hpp>
#include <ctnn/network/tables.hpp>
#include <ctnn/network/workspace.hpp>

#include <array>

namespace ctnn::detail::inline CTNN_TARGET {

/// A place of its own for every tensor: for constant expressions, which cannot reuse storage, and for tracing.
template <class Graph>
struct separate_tensors : Graph::tensors {
    static constexpr bool is_planned = false;

    constexpr explicit separate_tensors(const auto& input) {
        auto& first = at<typename Graph::first::result>();
        if constexpr (sizeof(input) > meta::largest_local) { // A small one is spared the calls.
            math::detail::copy(first, input);
        } else {
            first = __builtin_bit_cast(typename Graph::first::result::values, input);
        }
    }

    template <class Tensor>
    constexpr auto& at() {
        return static_cast<typename Tensor::slot&>(*this).value;
    }
};

/// At run time: each tensor where the plan puts it, between the caller's input and output.
template <class Graph>
struct planned_tensors {
    static constexpr bool is_planned = true;

    const typename Graph::value_type* input;
    unsigned char* bytes;
    typename Graph::value_type* output;

    template <class Tensor>
    [[gnu::always_inline]] auto& at() const {
        if constexpr (Tensor::index == 0) {
            return *reinterpret_cast<const typename Tensor::values*>(input);
        } else if constexpr (Tensor::index == Graph::depth) {
            return *reinterpret_cast<typename Tensor::values*>(output);
        } else {
            constexpr std::size_t offset = call_plan<Graph>.offsets[Tensor::index].result;
            return *reinterpret_cast<typename Tensor::values*>(bytes + offset);
        }
    }

    template <class Node>
    [[gnu::always_inline]] typename Node::layer::scratch_space& scratch() const {
        constexpr std::size_t offset = call_plan<Graph>.offsets[Node::index].scratch;
        return *reinterpret_cast<typename Node::layer::scratch_space*>(bytes + offset);
    }
};

template <class Node, class = typename Node::sources>
struct run_layer;

template <class Node, class... Source>
struct run_layer<Node, tensor_list<Source...>> {
    template <class Tensors>
    [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void run(const auto& tables, Tensors& tensors) {
        auto& y = tensors.template at<typename Node::result>();
        if constexpr (Tensors::is_planned && planned_scratch<Node> > 0) {
            Node::layer::forward_in(tensors.template scratch<Node>(), detail::table_in<Node>(tables), y,
                                    tensors.template at<Source>()...);
        } else {
            Node::layer::forward(detail::table_in<Node>(tables), y, tensors.template at<Source>()...);
        }
    }
};

/// One input through a graph. A stream passes another `Step`, and the `state` that it takes.
template <class Graph, template <class> class Step = run_layer>
struct forward_pass {
    using T = typename Graph::value_type;
    using input_type = std::array<T, Graph::first::result::size>;
    using output_type = std::array<T, Graph::last::result::size>;
    using layers = meta::walk<Step, typename Graph::nodes>;

    /// In a constant expression. The tables may be in either form.
    static constexpr output_type evaluate(const auto& tables, const input_type& input, auto&... state) {
        separate_tensors<Graph> tensors(input);
        layers::run(tables, tensors, state...);
        return __builtin_bit_cast(output_type, tensors.template at<typename Graph::last::result>());
    }

    /// At run time, in a workspace of `call_plan<Graph>.bytes`.
    [[gnu::always_inline]] static void run(const auto& tables, const T* input, unsigned char* workspace, T* output,
                                           auto&... state) {
        const planned_tensors<Graph> tensors{input, workspace, output};
        layers::run(tables, tensors, state...);
    }

    static output_type run_in(auto& memory, const auto& tables, const input_type& input, auto&... state) {
        output_type output;
        run(tables, input.data(), bytes_of<call_plan<Graph>.bytes>(memory), output.data(), state...);
        return output;
    }

    static output_type run_alone(const auto& tables, const input_type& input, auto&... state) {
        output_type output;
        own_workspace<call_plan<Graph>.bytes> memory;
        run(tables, input.data(), memory.value.bytes, output.data(), state...);
        return output;
    }

    /// Wherever it is called.
    static constexpr output_type call(const auto& tables, const input_type& input, auto&... state) {
        return __builtin_is_constant_evaluated() ? evaluate(tables, input, state...)
                                                 : run_alone(tables, input, state...);
    }

    static constexpr output_type call_in(auto& memory, const auto& tables, const input_type& input, auto&... state) {
        return __builtin_is_constant_evaluated() ? evaluate(tables, input, state...)
                                                 : run_in(memory, tables, input, state...);
    }

    /// For an output that may be too large for a stack. `memory` is a workspace, or nothing.
    static constexpr void call_into(output_type& output, const auto& tables, const input_type& input, auto&... memory) {
        if (__builtin_is_constant_evaluated()) {
            [&] { output = evaluate(tables, input); }(); // In a frame of its own, which no processor ever has.
        } else if constexpr (sizeof...(memory) == 1) {
            run(tables, input.data(), bytes_of<call_plan<Graph>.bytes>(memory...), output.data());
        } else {
            own_workspace<call_plan<Graph>.bytes> own;
            run(tables, input.data(), own.value.bytes, output.data());
        }
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET
