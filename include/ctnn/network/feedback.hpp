// A network that hands its own state on: some of its outputs are inputs of its next call. A stream keeps them.
// Technique: the places of the state are template arguments, and a constrained partial specialisation gives `stream` a
// second form.
#pragma once

#include <ctnn/math/past_steps.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/stream.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace ctnn {

/// `size` outputs from number `output` on come back as the inputs from number `input` on.
struct carried {
    std::size_t input, output, size;
};

template <concepts::network Net, carried... State>
    requires(sizeof...(State) > 0 &&
             ((State.input + State.size <= Net::input_size && State.output + State.size <= Net::output_size) && ...))
struct feedback {
    using network_type = Net;
    static constexpr std::array<carried, sizeof...(State)> state{State...};
    static constexpr std::size_t workspace_bytes = Net::workspace_bytes;

    Net network; ///< Takes and gives the state along with the rest.
};

} // namespace ctnn

namespace ctnn::detail::inline CTNN_TARGET {

template <class Model>
concept fed_back = std::same_as<typename decltype(std::remove_cvref_t<Model>::state)::value_type, carried>;

/// Calls `visit(its first place, open places before it, its length)` for each run among `size` places that holds no
/// state, and returns their total length.
constexpr std::size_t for_each_open_run(const auto& state, std::size_t carried::* first, std::size_t size,
                                        const auto& visit) {
    std::size_t total = 0;
    for (std::size_t place = 0; place < size;) {
        std::size_t end = size;   // Where the next part of the state begins,
        std::size_t after = size; // and ends.
        for (const carried& part : state) {
            if (part.*first + part.size > place && part.*first < end) {
                end = part.*first;
                after = part.*first + part.size;
            }
        }
        if (end > place) {
            visit(place, total, end - place);
            total += end - place;
        }
        place = after;
    }
    return total;
}

inline constexpr auto ignore_run = [](std::size_t /*place*/, std::size_t /*open*/, std::size_t /*length*/) {};

template <class Model, class Plain = std::remove_cvref_t<Model>, class Net = typename Plain::network_type>
using feedback_calls = stream_calls<stream<Model>, typename Net::value_type,
                                    for_each_open_run(Plain::state, &carried::input, Net::input_size, ignore_run),
                                    for_each_open_run(Plain::state, &carried::output, Net::output_size, ignore_run)>;

} // namespace ctnn::detail::inline CTNN_TARGET

namespace ctnn {

/// Takes and gives all but the state, which begins as zeros.
template <detail::fed_back Model>
class stream<Model> : public detail::feedback_calls<Model> {
    using model_type = std::remove_cvref_t<Model>;
    using network_type = typename model_type::network_type;
    using graph = typename network_type::graph;

public:
    static constexpr std::size_t state_bytes =
        sizeof(typename network_type::input_type) + sizeof(typename network_type::output_type);
    static constexpr std::size_t workspace_bytes = model_type::workspace_bytes;

    CTNN_PER_TARGET constexpr explicit stream(const model_type& wrapped) : model_(wrapped) {}

    CTNN_PER_TARGET constexpr void reset() { math::detail::clear(inputs_); }

private:
    friend detail::feedback_calls<Model>;

    CTNN_PER_TARGET constexpr auto step(const auto& input, auto&... memory) {
        detail::for_each_open_run(model_type::state, &carried::input, network_type::input_size,
                                  [&](std::size_t place, std::size_t open, std::size_t count) {
                                      math::detail::copy_numbers(inputs_.data() + place, input.data() + open, count);
                                  });
        const auto run = [&](auto&... room) {
            detail::forward_pass<graph>::call_into(
                outputs_, static_cast<const typename network_type::tables&>((*model_).network), inputs_, room...);
        };
        if (sizeof...(memory) > 0 || __builtin_is_constant_evaluated()) {
            run(memory...);
        } else {
            spare_.lend(run);
        }
        for (const carried& part : model_type::state) {
            math::detail::copy_numbers(inputs_.data() + part.input, outputs_.data() + part.output, part.size);
        }
        typename stream::output_type output{};
        detail::for_each_open_run(model_type::state, &carried::output, network_type::output_size,
                                  [&](std::size_t place, std::size_t open, std::size_t count) {
                                      math::detail::copy_numbers(output.data() + open, outputs_.data() + place, count);
                                  });
        return output;
    }

    detail::held<Model> model_;
    typename network_type::input_type inputs_{};
    typename network_type::output_type outputs_{}; // Here, since a large state would not fit on a stack.
    detail::spare_workspace<detail::call_plan<graph>.bytes> spare_;
};

} // namespace ctnn
