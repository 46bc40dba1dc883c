// Models that are made of others, and the claims that need them: that a copy stays close to its original, that an
// output does not fall, and that a controller keeps its plant in a set.
// Technique: each holds the shipped values themselves. Their circuits share the input's neurons, so what the two have
// in common cancels in a linear bound.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/prove/claim.hpp>
#include <ctnn/prove/lowering.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// What any model of two calls has.
template <class A, class B, std::size_t Inputs, std::size_t Outputs>
struct two_calls {
    using value_type = typename A::value_type;
    static constexpr std::size_t input_size = Inputs;
    static constexpr std::size_t output_size = Outputs;
    using input_type = std::array<value_type, Inputs>;
    using output_type = std::array<value_type, Outputs>;

    static constexpr std::size_t multiply_adds = multiply_adds_of<A>() + multiply_adds_of<B>();
    static constexpr std::uint64_t effort = own_effort<A> + own_effort<B> + (8 * multiply_adds);
    static constexpr circuit_size size_of_parts = lowering<A>::size + lowering<B>::size;
};

template <class T, std::size_t First, std::size_t Second>
constexpr std::array<T, First + Second> end_to_end(const std::array<T, First>& first,
                                                   const std::array<T, Second>& second) {
    std::array<T, First + Second> both{};
    for (std::size_t i = 0; i < both.size(); ++i) {
        both[i] = i < First ? first[i] : second[i - First];
    }
    return both;
}

/// Lowers one member of a model.
template <class Access, auto Member>
struct part_of {
    static constexpr const auto& in(const circuit_owner& owner) { return Access::in(owner).*Member; }

    template <class Part>
    static constexpr void lower(auto& circuit, const Part& part, neuron_id* y, const neuron_id* x) {
        lowering<Part>::template lower<part_of>(circuit, part, y, x);
    }
};

template <class A, class B>
inline constexpr meta::sentence scalars_complaint =
    meta::require(std::is_same_v<typename A::value_type, typename B::value_type>, "one network computes in ",
                  scalar_name<typename A::value_type>, " and the other in ", scalar_name<typename B::value_type>);

} // namespace detail::inline CTNN_TARGET

/// Two models on the same input. The outputs of the copy follow those of the original.
template <concepts::provable Original, concepts::provable Copy>
struct side_by_side
    : detail::two_calls<Original, Copy, Original::input_size, Original::output_size + Copy::output_size> {
    static_assert(meta::accepted < detail::scalars_complaint<Original, Copy> |
                  meta::require(Original::input_size == Copy::input_size && Original::output_size == Copy::output_size,
                                "side by side, both networks need the same sizes, but one has ", Original::input_size,
                                " in and ", Original::output_size, " out, and the other ", Copy::input_size, " and ",
                                Copy::output_size) > {});

    Original original;
    Copy copy;

    CTNN_PER_TARGET constexpr side_by_side(const Original& first, const Copy& second) : original(first), copy(second) {}

    CTNN_PER_TARGET [[nodiscard]] constexpr auto operator()(const typename side_by_side::input_type& x) const {
        return detail::end_to_end(original(x), copy(x));
    }

    template <class Access>
    CTNN_PER_TARGET constexpr void lower_parts(auto& circuit, neuron_id* y, const neuron_id* x) const {
        detail::part_of<Access, &side_by_side::original>::lower(circuit, original, y, x);
        detail::part_of<Access, &side_by_side::copy>::lower(circuit, copy, y + Original::output_size, x);
    }
};

/// A model on two inputs that differ only at `Input`. It takes the first, and then that one number of the second.
template <std::size_t Input, concepts::provable Net>
struct two_values_of : detail::two_calls<Net, Net, Net::input_size + 1, 2 * Net::output_size> {
    static_assert(meta::accepted<meta::require(Input < Net::input_size, "the claim names in<", Input,
                                               "> but the network has ", meta::counted{Net::input_size, "input"})>{});

    Net net;

    CTNN_PER_TARGET [[nodiscard]] constexpr auto operator()(const typename two_values_of::input_type& both) const {
        std::array<typename Net::value_type, Net::input_size> x{};
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] = both[i];
        }
        const auto before = net(x);
        x[Input] = both.back();
        return detail::end_to_end(before, net(x));
    }

    template <class Access>
    CTNN_PER_TARGET constexpr void lower_parts(auto& circuit, neuron_id* y, const neuron_id* x) const {
        meta::boxed<std::array<neuron_id, Net::input_size>> raised;
        for (std::size_t i = 0; i < Net::input_size; ++i) {
            raised.value[i] = x[i == Input ? Net::input_size : i];
        }
        detail::part_of<Access, &two_values_of::net>::lower(circuit, net, y, x);
        detail::part_of<Access, &two_values_of::net>::lower(circuit, net, y + Net::output_size, raised.value.data());
    }
};

template <std::size_t Input, concepts::provable Net>
CTNN_PER_TARGET [[nodiscard]] constexpr two_values_of<Input, Net> varying(const Net& net) {
    return {{}, net};
}

/// One step of a plant under a controller. The plant takes the controller's input, and then its output.
template <concepts::provable Controller, concepts::provable Plant>
struct closed_loop : detail::two_calls<Controller, Plant, Controller::input_size, Plant::output_size> {
    static_assert(meta::accepted < detail::scalars_complaint<Controller, Plant> |
                  meta::require(Plant::input_size == Controller::input_size + Controller::output_size,
                                "the plant must take the controller's ", meta::counted{Controller::input_size, "input"},
                                " and ", meta::counted{Controller::output_size, "output"}, ", but takes ",
                                Plant::input_size) > {});

    Controller controller;
    Plant plant;

    CTNN_PER_TARGET constexpr closed_loop(const Controller& first, const Plant& second)
        : controller(first), plant(second) {}

    CTNN_PER_TARGET [[nodiscard]] constexpr auto operator()(const typename closed_loop::input_type& x) const {
        return plant(detail::end_to_end(x, controller(x)));
    }

    template <class Access>
    CTNN_PER_TARGET constexpr void lower_parts(auto& circuit, neuron_id* y, const neuron_id* x) const {
        meta::boxed<std::array<neuron_id, Plant::input_size>> both;
        for (std::size_t i = 0; i < Controller::input_size; ++i) {
            both.value[i] = x[i];
        }
        detail::part_of<Access, &closed_loop::controller>::lower(circuit, controller,
                                                                 both.value.data() + Controller::input_size, x);
        detail::part_of<Access, &closed_loop::plant>::lower(circuit, plant, y, both.value.data());
    }
};

/// Each output of the copy is within `tolerance` of the original's.
template <class Original, class Copy>
CTNN_PER_TARGET [[nodiscard]] constexpr auto
stays_close(const side_by_side<Original, Copy>& /*pair*/,
            const box<Original::input_size, typename Original::value_type>& inputs, double tolerance) {
    constexpr std::size_t outputs = Original::output_size;
    auto close = detail::condition<(2 * outputs) + 1, 4 * outputs, 0, 2 * outputs>::of(detail::node_kind::all);
    for (std::size_t i = 0; i < outputs; ++i) {
        close.adopt((detail::abs)(detail::output_at<2 * outputs>(outputs + i) - detail::output_at<2 * outputs>(i)) <=
                    tolerance);
    }
    return for_all(inputs, close);
}

/// The copy gives the original's class, wherever that class leads the others by `lead` or more. A lone output is cut at
/// `threshold`, and must be that far from it.
template <class Original, class Copy>
CTNN_PER_TARGET [[nodiscard]] constexpr auto
same_class(const side_by_side<Original, Copy>& /*pair*/,
           const box<Original::input_size, typename Original::value_type>& inputs, double lead = 0,
           double threshold = 0.5) {
    constexpr std::size_t classes = Original::output_size;
    if constexpr (classes == 1) {
        const auto above = out<0> - threshold;
        return for_all(inputs, (above <= 0 || above < lead || out<1> > threshold) &&
                                   (above > 0 || -above < lead || out<1> <= threshold));
    } else {
        using one_class = detail::condition<2 * classes, 4 * classes, 0, 2 * classes>;
        auto agree = detail::condition<(2 * classes * classes) + 1, 4 * classes * classes, 0, 2 * classes>::of(
            detail::node_kind::all);
        for (std::size_t k = 0; k < classes; ++k) {
            auto unless = one_class::of(detail::node_kind::any);
            unless.adopt(!detail::wins<classes, 2 * classes>(0, k, lead));
            unless.adopt(detail::wins<classes, 2 * classes>(classes, k));
            agree.adopt(unless);
        }
        return for_all(inputs, agree);
    }
}

/// Within `inputs`, `Output` does not fall when the pair's input rises by `step` or more, and the others stay.
template <std::size_t Output = 0, std::size_t Input, class Net>
CTNN_PER_TARGET [[nodiscard]] constexpr auto never_falls(const two_values_of<Input, Net>& /*pair*/,
                                                         const box<Net::input_size, typename Net::value_type>& inputs,
                                                         double step) {
    static_assert(meta::accepted<meta::require(Output < Net::output_size, "the claim names out<", Output,
                                               "> but the network has ", meta::counted{Net::output_size, "output"})>{});
    const box<Net::input_size + 1, typename Net::value_type> both{
        detail::end_to_end(inputs.lower, std::array{inputs.lower[Input]}),
        detail::end_to_end(inputs.upper, std::array{inputs.upper[Input]})};
    return for_all(both, in<Net::input_size> - in<Input> < step || out<Net::output_size + Output> >= out<Output>);
}

} // namespace ctnn
