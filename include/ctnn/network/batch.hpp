// The forward walk for a batch, with one sample to a lane. Each sample gets the bits that it would get alone.
// Technique: the batch is transposed on the way in and out. A layer with no batch form runs on one lane at a time.
#pragma once

#include <ctnn/math/batch.hpp>
#include <ctnn/math/transpose.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/buffers.hpp>
#include <ctnn/network/graph.hpp>
#include <ctnn/network/tables.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail {

/// A layer that offers `forward_batch` names itself as `batched`, so that an heir with a `forward` of its own does not.
template <class Layer>
concept has_batch_form = std::is_same_v<typename Layer::batched, Layer>;

template <class Graph, class Nodes = typename Graph::nodes>
struct batch_walk;

template <class Graph, class... Nodes>
struct batch_walk<Graph, hana::basic_tuple<Nodes...>> {
    using T = typename Graph::value_type;
    static constexpr std::size_t samples = math::batch_size<T>;
    static constexpr std::size_t inputs = Graph::first::result::size;
    static constexpr std::size_t outputs = Graph::last::result::size;
    static constexpr buffer_plan<Graph> plan{};
    static constexpr std::size_t numbers = (inputs + outputs + plan.size) * samples;

    /// The walk pays where there are vectors, the batch fits on a stack, and most of the work has a batch form.
    static constexpr bool pays = [] {
        std::size_t batched = 0;
        static_cast<void>(
            meta::in_turn{(batched += has_batch_form<typename Nodes::layer> ? Nodes::layer::multiply_adds : 0, 0)...});
        return math::register_bytes > 0 && numbers * sizeof(T) <= 256 * 1024UL &&
               2 * batched > total_of(Graph::facts, &node_facts::multiply_adds);
    }();

    /// `samples` inputs that lie end to end give as many outputs.
    static void run(const auto& tables, const T* input, T* output) {
        alignas(64) T buffer[numbers];
        math::transpose_into<samples, inputs>(at<typename Graph::first::result>(buffer), input);
        static_cast<void>(
            meta::in_turn{(run_layer<Nodes>(table_in<Nodes>(tables), buffer, typename Nodes::sources{}), 0)...});
        math::transpose_into<outputs, samples>(output, at<typename Graph::last::result>(buffer));
    }

private:
    template <class Tensor>
    static T* at(T* buffer) {
        constexpr std::size_t offset = Tensor::index == 0              ? plan.size
                                       : Tensor::index == Graph::depth ? plan.size + inputs
                                                                       : plan.offset[Tensor::index];
        return buffer + (offset * samples);
    }

    template <class Tensor>
    static auto& whole(T* buffer) {
        return *reinterpret_cast<math::values<T, Tensor::size * samples>*>(at<Tensor>(buffer));
    }

    template <class Node, class... Source>
    static void run_layer(const auto& table, T* buffer, tensor_list<Source...> /*sources*/) {
        auto& y = whole<typename Node::result>(buffer);
        if constexpr (has_batch_form<typename Node::layer>) {
            Node::layer::forward_batch(table, y, whole<Source>(buffer)...);
        } else {
            for (std::size_t s = 0; s < samples; ++s) {
                typename Node::result::values one;
                Node::layer::forward(table, one, math::part<Source::size>(whole<Source>(buffer), s, samples)...);
                math::place(y, one, s, samples);
            }
        }
    }
};

} // namespace ctnn::detail
