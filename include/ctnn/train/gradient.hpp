// One look at backpropagation, and one step of it, as calls that a `static_assert` can inspect.
// Technique: a gradient has the shape of its network, so it is held in one, and read by the same names.
#pragma once

#include <ctnn/layers/activation.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/train/checks.hpp>
#include <ctnn/train/descent.hpp>
#include <ctnn/train/losses.hpp>
#include <ctnn/train/optimizers.hpp>
#include <ctnn/train/standard_loss.hpp>
#include <ctnn/train/tape.hpp>

#include <boost/hana/for_each.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace ctnn {
namespace concepts {

template <class Rows>
concept sample_or_data = sample<Rows> || data<Rows>;

} // namespace concepts

/// Turns dropout on in `gradient` and `step`. Give each step a seed of its own.
CTNN_PER_TARGET constexpr training_noise dropout_seed(std::uint64_t seed) {
    return {math::random_numbers(seed).next(), true};
}

/// One layer's part of a gradient: the layer's own sections, such as `weights` and `biases`, and `deltas`.
template <class Parameters, class Deltas>
struct layer_gradient : Parameters {
    Deltas deltas; ///< The gradient with respect to each neuron's weighted sum.
};

/// Over several samples, each figure is the mean.
template <concepts::network Net>
struct network_gradient {
    typename Net::value_type loss{};
    Net slopes; ///< Each parameter's gradient, in that parameter's place. A frozen layer's is zero.
    typename Net::graph::tensors deltas{};

    template <std::size_t Layer>
        requires(Layer < Net::depth)
    CTNN_PER_TARGET [[nodiscard]] constexpr auto layer() const {
        using tensor = typename Net::graph::template node<Layer + 1>::result;
        using array = std::array<typename Net::value_type, tensor::size>;
        return layer_gradient<decltype(slopes.template layer<Layer>()), array>{
            slopes.template layer<Layer>(),
            __builtin_bit_cast(array, static_cast<const typename tensor::slot&>(deltas).value)};
    }
};

namespace detail::inline CTNN_TARGET {

template <class Net, class Rows, class Loss>
inline constexpr meta::sentence backpropagation_complaint =
    learning_complaint<Net, Rows, Loss> | gradient_complaint<typename Net::graph>;

template <class Graph, class Node, class... Source>
constexpr void add_deltas(auto& sums, const auto& tables, auto& tape, tensor_list<Source...> /*sources*/) {
    using tensor = typename Node::result;
    if constexpr (needs_gradient<Graph>[Node::index]) {
        meta::boxed<typename tensor::values> room(tape.template gradient_at<tensor>());
        auto& deltas = room.value;
        if constexpr (concepts::activated<Node>) {
            find_deltas<typename Node::layer>(deltas, detail::table_in<Node>(tables), tape.template output_at<tensor>(),
                                              tape.template gradient_at<tensor>(),
                                              tape.template output_at<Source>()...);
        }
        auto& sum = static_cast<typename tensor::slot&>(sums).value;
        math::map(sum, math::plus, sum, deltas);
    }
}

/// Adds the mean gradient over `rows` to `sums`, calls `inspect` with each sample's tape, and returns the mean loss.
template <class Graph, class Tables, class Loss>
constexpr auto add_mean_gradient(Tables& sums, const Tables& weights, auto rows, const Loss& loss, training_noise noise,
                                 const auto& inspect) {
    using T = typename Graph::value_type;
    const T share = T(1) / static_cast<T>(rows.empty() ? 1 : rows.size());
    meta::boxed<tape<Graph, false>> room;
    auto& walk = room.value;
    walk.noise = noise;
    double total = 0;
    for (const auto& row : rows) {
        lesson<Tables, typename decltype(rows)::value_type, Loss, false> one{weights, sums, loss, share, &row};
        walk.learn(one);
        total += one.value;
        inspect(walk);
        walk.noise.seed += Graph::depth;
    }
    return static_cast<T>(rows.empty() ? 0 : total / static_cast<double>(rows.size()));
}

} // namespace detail::inline CTNN_TARGET

/// The loss on a sample or a batch, with each neuron's delta and each parameter's gradient.
template <concepts::network Net, concepts::sample_or_data Rows = detail::sample_for<Net>,
          concepts::loss Loss = squared_error>
CTNN_PER_TARGET [[nodiscard]] constexpr network_gradient<Net>
gradient(const Net& net, const Rows& rows, const Loss& loss = {}, training_noise noise = {}) {
    static_assert(meta::accepted<detail::backpropagation_complaint<Net, Rows, Loss>>{});
    using graph = typename Net::graph;
    const typename Net::tables& weights = net;
    network_gradient<Net> result;
    const auto keep_deltas = [&](auto& tape) {
        boost::hana::for_each(typename graph::nodes{}, [&]<class Node>(Node /*node*/) {
            detail::add_deltas<graph, Node>(result.deltas, weights, tape, typename Node::sources{});
        });
    };
    result.loss = detail::add_mean_gradient<graph, typename Net::tables>(
        result.slopes, weights, detail::samples_for<Net>(rows), detail::loss_for(net, loss), noise, keep_deltas);
    return result;
}

/// The network after one update on a sample or a batch: the first step that `train` would take, to the bit.
template <concepts::network Net, concepts::sample_or_data Rows = detail::sample_for<Net>, concepts::optimizer Optimizer,
          concepts::loss Loss = squared_error>
CTNN_PER_TARGET [[nodiscard]] constexpr Net step(const Net& net, const Rows& rows, const Optimizer& optimizer,
                                                 const Loss& loss = {}, training_noise noise = {}) {
    static_assert(meta::accepted<detail::backpropagation_complaint<Net, Rows, Loss>>{});
    using graph = typename Net::graph;
    using descent = detail::descent<graph, false, Optimizer>;
    const auto samples = detail::samples_for<Net>(rows);
    const auto criterion = detail::loss_for(net, loss);
    Net next = net;
    if (descent::may_descend_in_place && samples.size() == 1) {
        using tape = detail::tape<graph, false>;
        typename Net::tables& weights = next;
        meta::boxed<tape> walk;
        walk.value.noise = noise;
        detail::lesson<typename Net::tables, detail::sample_for<Net>, detail::training_loss<Net, Loss>, false> one{
            weights, weights, criterion, static_cast<typename Net::value_type>(-optimizer.rate), samples.data()};
        walk.value.learn(one);
    } else if (!samples.empty()) {
        meta::boxed<descent> room(static_cast<const typename Net::tables&>(net));
        descent& down = room.value;
        detail::add_mean_gradient<graph>(down.gradient, down.weights, samples, criterion, noise,
                                         [](const auto& /*tape*/) {});
        down.update(optimizer, optimizer.rate, 0);
        next.assign(down.weights);
    }
    return next;
}

} // namespace ctnn
