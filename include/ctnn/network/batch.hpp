// The forward walk for a batch, with one sample to a lane. Each sample gets the bits that it would get alone.
// Technique: the batch is transposed on the way in and out. A layer with no batch form runs on one sample at a time.
#pragma once

#include <ctnn/math/batch.hpp>
#include <ctnn/math/transpose.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/walk.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/memory_plan.hpp>
#include <ctnn/network/tables.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Node>
concept one_matrix = concepts::matrix<Node> && Node::table::columns == Node::result::size &&
                     Node::table::rows == Node::layer::matrix_inputs + 1;

template <class Node>
concept runs_in_batches = one_matrix<Node> || concepts::has_form<Node, forms::activation>;

/// The plan for batches of `Samples`. The scratch of a layer with no batch form holds the layer's own, and then its
/// tensors, turned so that each sample's numbers lie together.
template <class Graph, std::size_t Samples>
inline constexpr auto batch_plan = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
    constexpr std::size_t lane_bytes = Samples * sizeof(typename Graph::value_type);
    constexpr bool batched[] = {true, runs_in_batches<Node>...};
    constexpr std::size_t own_scratch[] = {0, planned_scratch<Node>...};
    std::array<memory_needs, Graph::depth + 1> needs{};
    for (std::size_t i = 0; i <= Graph::depth; ++i) {
        std::size_t touched = Graph::facts[i].size;
        for (const std::size_t source : Graph::facts[i].reads) {
            touched += Graph::facts[source].size;
        }
        needs[i] = {Graph::facts[i].size * lane_bytes, batched[i] ? 0 : own_scratch[i] + (touched * lane_bytes)};
    }
    return memory_plan(needs, Graph::last_reader, kernels::scratch_alignment);
});

template <class Graph>
class batch_pass {
    using T = typename Graph::value_type;
    using single = forward_pass<Graph>;
    static constexpr std::size_t samples = math::batch_size<T>;

    /// A larger batch would not stay in a cache.
    static constexpr std::size_t most_bytes = 256 * 1024UL;

    static constexpr std::size_t multiply_adds = total_of(Graph::facts, &node_facts::multiply_adds);
    static constexpr bool is_mostly_batched = hana::unpack(typename Graph::nodes{}, []<class... Node>(Node...) {
        std::size_t batched = 0;
        for (const std::size_t work : {std::size_t{0}, (runs_in_batches<Node> ? Node::layer::multiply_adds : 0)...}) {
            batched += work;
        }
        return 2 * batched > multiply_adds;
    });

    static constexpr bool pays() {
        if constexpr (math::register_bytes > 0 && is_mostly_batched && kernels::simd::batch_pays(multiply_adds)) {
            return batch_plan<Graph, samples>.bytes <= most_bytes;
        } else {
            return false;
        }
    }

    static constexpr std::size_t with_single_calls(std::size_t bytes) {
        return bytes > call_plan<Graph>.bytes ? bytes : call_plan<Graph>.bytes;
    }

public:
    /// What this target needs.
    static constexpr std::size_t own_bytes() {
        if constexpr (pays()) {
            return with_single_calls(batch_plan<Graph, samples>.bytes);
        } else {
            return with_single_calls(0);
        }
    }

    /// The most that it needs under any flags.
    static constexpr std::size_t workspace_bytes() {
        std::size_t most = 0;
        if constexpr (kernels::may_have_vectors && is_mostly_batched) {
            constexpr std::size_t narrowest = 2 * (16 / sizeof(T));
            for (const std::size_t bytes : {batch_plan<Graph, narrowest>.bytes, batch_plan<Graph, 2 * narrowest>.bytes,
                                            batch_plan<Graph, 4 * narrowest>.bytes}) {
                most = bytes > most && bytes <= most_bytes ? bytes : most;
            }
        }
        return with_single_calls(most);
    }

    /// The spans have one length, and the workspace `own_bytes()`.
    static void run(const auto& tables, std::span<const typename single::input_type> inputs, unsigned char* workspace,
                    std::span<typename single::output_type> outputs) {
        constexpr bool in_batches = pays();
        const std::size_t batched = in_batches ? inputs.size() / samples * samples : 0;
        if constexpr (in_batches) {
            for (std::size_t i = 0; i < batched; i += samples) {
                run_batch(tables, reinterpret_cast<const T*>(&inputs[i]), workspace, reinterpret_cast<T*>(&outputs[i]));
            }
        }
        for (std::size_t i = batched; i < inputs.size(); ++i) {
            if (static_cast<const void*>(inputs.data()) == outputs.data()) {
                meta::boxed<typename single::output_type> apart; // A layer's output may not be its input.
                run_one(tables, inputs[i].data(), workspace, apart.value.data());
                outputs[i] = apart.value;
            } else {
                run_one(tables, inputs[i].data(), workspace, outputs[i].data());
            }
        }
    }

private:
    static void run_one(const auto& tables, const T* input, unsigned char* workspace, T* output) {
        single::run(tables, input, workspace, output);
    }

    template <class Tensor>
    static auto& lanes_of(unsigned char* workspace) {
        constexpr std::size_t offset = batch_plan<Graph, samples>.offsets[Tensor::index].result;
        return *reinterpret_cast<math::values<T, Tensor::size * samples>*>(workspace + offset);
    }

    static void run_batch(const auto& tables, const T* input, unsigned char* workspace, T* output) {
        using first = typename Graph::first::result;
        using last = typename Graph::last::result;
        math::transpose_into<samples, first::size>(lanes_of<first>(workspace).at, input);
        meta::walk<run_on_batch, typename Graph::nodes>::run(tables, workspace);
        math::transpose_into<last::size, samples>(output, lanes_of<last>(workspace).at);
    }

    template <class Node, class = typename Node::sources>
    struct run_on_batch;

    template <class Node, class... Source>
    struct run_on_batch<Node, tensor_list<Source...>> {
        using layer = typename Node::layer;
        using result = typename Node::result;

        static void run(const auto& tables, unsigned char* workspace) {
            auto& y = lanes_of<result>(workspace);
            if constexpr (one_matrix<Node>) {
                math::affine_of_batch<result::size, math::batch_offsets<T>>(
                    y.at, samples, detail::table_in<Node>(tables), 0, lanes_of<Source>(workspace).at...,
                    activation_of<Node>::forward);
            } else if constexpr (runs_in_batches<Node>) {
                math::map(y, activation_of<Node>::forward, lanes_of<Source>(workspace)...);
            } else {
                constexpr std::size_t offset = batch_plan<Graph, samples>.offsets[Node::index].scratch;
                T* next = reinterpret_cast<T*>(workspace + offset + planned_scratch<Node>);
                auto* results = reinterpret_cast<typename result::values*>(next);
                next += result::size * samples;
                one_by_one(detail::table_in<Node>(tables), workspace + offset, results,
                           by_sample<Source>(workspace, next)...);
                math::transpose_into<samples, result::size>(y.at, reinterpret_cast<const T*>(results));
            }
        }

        /// Turns a tensor into the memory at `next`, which then moves on.
        template <class Tensor>
        static const auto* by_sample(unsigned char* workspace, T*& next) {
            T* const turned = next;
            next += Tensor::size * samples;
            math::transpose_into<Tensor::size, samples>(turned, lanes_of<Tensor>(workspace).at);
            return reinterpret_cast<const typename Tensor::values*>(turned);
        }

        static void one_by_one(const auto& table, [[maybe_unused]] unsigned char* scratch, auto* y, const auto*... x) {
            for (std::size_t s = 0; s < samples; ++s) {
                if constexpr (planned_scratch<Node> > 0) {
                    layer::forward_in(*reinterpret_cast<typename layer::scratch_space*>(scratch), table, y[s], x[s]...);
                } else {
                    layer::forward(table, y[s], x[s]...);
                }
            }
        }
    };
};

/// Spans of different lengths are refused, and nothing is written. `memory` is a workspace, or nothing.
template <class Graph>
constexpr bool predict(const auto& tables, auto inputs, auto outputs, auto&... memory) {
    if (inputs.size() != outputs.size()) {
        return false;
    }
    using pass = batch_pass<Graph>;
    if (__builtin_is_constant_evaluated()) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            forward_pass<Graph>::call_into(outputs[i], tables, inputs[i]);
        }
    } else if constexpr (sizeof...(memory) == 1) {
        pass::run(tables, inputs, bytes_of<pass::own_bytes()>(memory...), outputs);
    } else {
        own_workspace<pass::own_bytes()> own;
        pass::run(tables, inputs, own.value.bytes, outputs);
    }
    return true;
}

} // namespace ctnn::detail::inline CTNN_TARGET
