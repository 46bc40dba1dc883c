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
    /// With SSE's few and narrow registers, it pays only where single calls would leave lanes idle.
    static constexpr bool pays = [] {
        std::size_t batched = 0;
        std::size_t copied = 0; // By the hungriest layer that runs one sample at a time.
        const auto count = [&](const node_facts& node, bool in_batches) {
            std::size_t touched = node.size;
            for (const std::size_t source : node.reads) {
                touched += Graph::facts[source].size;
            }
            batched += in_batches ? node.multiply_adds : 0;
            copied = in_batches || touched < copied ? copied : touched;
        };
        static_cast<void>(
            meta::in_turn{(count(Graph::facts[Nodes::index], has_batch_form<typename Nodes::layer>), 0)...});
        const std::size_t work = total_of(Graph::facts, &node_facts::multiply_adds);
        return math::register_bytes > 0 && (math::register_bytes * math::register_count > 256 || work < 2000) &&
               (numbers + (copied * samples)) * sizeof(T) <= 256 * 1024UL && 2 * batched > work;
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

    /// A tensor of the batch, turned so that each sample's numbers lie together.
    template <class Tensor>
    struct by_sample {
        alignas(64) typename Tensor::values at[samples];

        explicit by_sample(const T* lanes) {
            math::transpose_into<Tensor::size, samples>(reinterpret_cast<T*>(at), lanes);
        }
    };

    /// Not inlined, so that the copies of one layer at a time lie on the stack.
    template <class Node, class... Source>
    [[gnu::noinline]] static void run_one_by_one(const auto& table, T* y, const by_sample<Source>&... x) {
        alignas(64) typename Node::result::values results[samples];
        for (std::size_t s = 0; s < samples; ++s) {
            Node::layer::forward(table, results[s], x.at[s]...);
        }
        math::transpose_into<samples, Node::result::size>(y, reinterpret_cast<const T*>(results));
    }

    template <class Node, class... Source>
    static void run_layer(const auto& table, T* buffer, tensor_list<Source...> /*sources*/) {
        auto& y = whole<typename Node::result>(buffer);
        if constexpr (has_batch_form<typename Node::layer>) {
            Node::layer::forward_batch(table, y, whole<Source>(buffer)...);
        } else {
            run_one_by_one<Node>(table, y.at, by_sample<Source>(at<Source>(buffer))...);
        }
    }
};

} // namespace ctnn::detail
