// A network lowered for the prover: an abstract layer for its input, and one for each layer. No proof changes it.
// Technique: the layers differ in type, but a proof walks them by number and may pause between any two. So a constexpr
// table of function pointers stands between the two.
#pragma once

#include <ctnn/meta/slot.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/prove/abstract_layer.hpp>
#include <ctnn/prove/abstraction.hpp>
#include <ctnn/prove/neuron_bounds.hpp>
#include <ctnn/prove/relaxation.hpp>

#include <boost/hana/for_each.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace ctnn {
namespace concepts {

/// A `basic_network`, or anything that is called like one and has `bounds(y, x)` over intervals.
template <class Net>
concept provable =
    network<Net> || requires(const Net& net, const std::array<typename Net::value_type, Net::input_size>& x,
                             math::intervals<typename Net::value_type, Net::output_size>& y) {
        { net(x) } -> std::same_as<std::array<typename Net::value_type, Net::output_size>>;
        net.bounds(y, math::intervals<typename Net::value_type, Net::input_size>{});
    };

} // namespace concepts

namespace detail::inline CTNN_TARGET {

struct layer_facts {
    std::size_t first, end;
    std::size_t terms;
    std::uint64_t effort;
    bool has_sums, has_bounds;
    bool curved; ///< Its activation is not a hinge.
};

template <class Net, class... Layers>
class circuit : meta::slot<Layers::position, Layers>... {
    using T = typename Net::value_type;

public:
    using network_type = Net;
    static constexpr std::size_t inputs = Net::input_size;
    static constexpr std::size_t layer_count = sizeof...(Layers);
    static constexpr layer_facts facts[layer_count] = {{Layers::first, Layers::first + Layers::size, Layers::term_count,
                                                        Layers::effort, Layers::has_sums, Layers::has_bounds,
                                                        !math::shaped_as<typename Layers::activation, math::hinge>}...};
    static constexpr std::size_t neurons = facts[layer_count - 1].end;
    static constexpr std::size_t first_output = facts[layer_count - 1].first;

    struct totals {
        std::size_t widest = 0, terms = 0;
        bool curved = false;
        std::size_t unbounded = 0; ///< The first layer without bounds, if there is one.
    };
    static constexpr totals total = [] {
        totals found;
        for (std::size_t s = layer_count; s-- > 0;) {
            found.widest = facts[s].end - facts[s].first > found.widest ? facts[s].end - facts[s].first : found.widest;
            found.terms += facts[s].terms;
            found.curved = found.curved || facts[s].curved;
            found.unbounded = facts[s].has_bounds ? found.unbounded : s;
        }
        return found;
    }();

    /// A walk may pick a sum three times: for its value, and for a split on either side.
    using work_type = neuron_bounds<T, neurons, layer_count, total.widest, 3 * (neurons + total.terms)>;

    Net net;
    neuron_constants<T, neurons> constants{};
    /// Intervals pass on nothing but ranges, so the ranges of what they read are worth tightening.
    bool feeds_intervals[layer_count]{};

    constexpr explicit circuit(const Net& given) : meta::slot<Layers::position, Layers>{}..., net(given) {
        hana::for_each(hana::basic_tuple<hana::basic_type<Layers>...>{},
                       [this]<class Layer>(hana::basic_type<Layer> /*layer*/) { this->template prepare<Layer>(); });
        if constexpr (concepts::network<Net>) {
            for (std::size_t s = 1; s < layer_count; ++s) {
                for (const std::size_t source : Net::graph::facts[s].reads) {
                    feeds_intervals[source] = feeds_intervals[source] || !facts[s].has_sums;
                }
            }
        }
    }

    struct layer_calls {
        bool (*enclose)(const circuit&, work_type&);
        void (*spread)(const circuit&, work_type&);
        void (*evaluate)(const circuit&, work_type&);
        relaxation (*relax)(const math::range&, double);
    };

private:
    template <class Layer>
    using slot_of = meta::slot<Layer::position, Layer>;

    template <class Layer>
    constexpr void prepare() {
        if constexpr (math::shaped_as<typename Layer::activation, math::hinge>) {
            const double slope = constants.checked(math::nearest_to<T>(Layer::activation::bounds.slope));
            for (std::size_t i = 0; i < Layer::size; ++i) {
                constants.hinge[Layer::first + i] = slope;
            }
        }
        static_cast<slot_of<Layer>&>(*this).value.prepare(net, constants);
    }

    template <class Layer>
    static constexpr bool enclose(const circuit& self, work_type& work) {
        return static_cast<const slot_of<Layer>&>(self).value.enclose(self.net, self.constants, work);
    }
    template <class Layer>
    static constexpr void spread(const circuit& self, work_type& work) {
        static_cast<const slot_of<Layer>&>(self).value.spread(work);
    }
    template <class Layer>
    static constexpr void evaluate(const circuit& self, work_type& work) {
        static_cast<const slot_of<Layer>&>(self).value.evaluate(work);
    }

public:
    static constexpr layer_calls calls[layer_count] = {
        {&enclose<Layers>, &spread<Layers>, &evaluate<Layers>, &relaxed<T, typename Layers::activation>}...};
};

template <class Net>
using input_span = neuron_span<0, 0, Net::input_size>;

template <class Net, class Nodes = void>
struct circuit_for {
    using type = circuit<Net, abstract_layer<input_span<Net>>,
                         abstract_network<neuron_span<1, Net::input_size, Net::output_size>, input_span<Net>, Net>>;
};

template <concepts::network Net>
struct circuit_for<Net, void> : circuit_for<Net, typename Net::graph::nodes> {};

template <class Net, class... Nodes>
struct circuit_for<Net, hana::basic_tuple<Nodes...>> {
    using type =
        circuit<Net, abstract_layer<input_span<Net>>, typename abstraction_of<typename Net::graph, Nodes>::type...>;
};

template <class Net>
using circuit_of = typename circuit_for<Net>::type;

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
