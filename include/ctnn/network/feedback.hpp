// A network that hands its own state on: some of its outputs are inputs of its next call. A stream keeps them.
// Technique: the places of the state are template arguments, and a constrained partial specialisation gives `stream` a
// second form.
#pragma once

#include <ctnn/meta/exactly.hpp>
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

    Net network; ///< Takes and gives the state along with the rest.
};

namespace detail {

template <class Model>
concept fed_back = std::same_as<typename decltype(std::remove_cvref_t<Model>::state)::value_type, carried>;

/// The places among `Size` that hold no state, and how many there are.
template <std::size_t Size>
struct open_places {
    std::array<std::size_t, Size> at{};
    std::size_t count = 0;

    constexpr open_places(const auto& state, std::size_t carried::* first) {
        for (std::size_t i = 0; i < Size; ++i) {
            bool is_state = false;
            for (const carried& part : state) {
                is_state |= i >= part.*first && i < part.*first + part.size;
            }
            if (!is_state) {
                at[count++] = i;
            }
        }
    }
};

} // namespace detail

/// Takes and gives all but the state, which begins as zeros.
template <detail::fed_back Model>
class stream<Model> {
    using model_type = std::remove_cvref_t<Model>;
    using network_type = typename model_type::network_type;
    static constexpr detail::open_places<network_type::input_size> taken{model_type::state, &carried::input};
    static constexpr detail::open_places<network_type::output_size> given{model_type::state, &carried::output};

public:
    using value_type = typename network_type::value_type;
    static constexpr std::size_t input_size = taken.count;
    static constexpr std::size_t output_size = given.count;

    constexpr explicit stream(const model_type& wrapped) : model_(wrapped) {}

    constexpr std::array<value_type, output_size>
    operator()(const meta::exactly<value_type, input_size, detail::input_wording>& input) {
        for (std::size_t i = 0; i < input_size; ++i) {
            inputs_[taken.at[i]] = input[i];
        }
        const auto outputs = model_.network(inputs_);
        for (const carried& part : model_type::state) {
            for (std::size_t i = 0; i < part.size; ++i) {
                inputs_[part.input + i] = outputs[part.output + i];
            }
        }
        std::array<value_type, output_size> output{};
        for (std::size_t i = 0; i < output_size; ++i) {
            output[i] = outputs[given.at[i]];
        }
        return output;
    }

    constexpr void reset() { inputs_ = {}; }

private:
    Model model_;
    typename network_type::input_type inputs_{};
};

template <class Net, carried... State>
stream(const feedback<Net, State...>&) -> stream<const feedback<Net, State...>&>;
template <class Net, carried... State>
stream(const feedback<Net, State...>&&) -> stream<feedback<Net, State...>>;

} // namespace ctnn
