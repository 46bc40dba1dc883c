// An integer network between an encoder and a decoder, so that it is called like the network that it came from.
// Technique: it meets the concepts that a float network meets, so scores and proofs take it as it is.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/target.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/workspace.hpp>
#include <ctnn/quantize/codec.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/integer_network.hpp>
#include <ctnn/quantize/operations.hpp>
#include <ctnn/quantize/status.hpp>
#include <ctnn/quantize/stored.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>

namespace ctnn {
namespace detail::inline CTNN_TARGET::int8 {

template <class Net>
class conversion;

template <class Net, class Rows, bool InLanes>
class calibration_job;

} // namespace detail::inline CTNN_TARGET::int8

/// What `quantize` gives for a `Net`, and what an int8 model is imported as. It converts to false if `quantize` failed,
/// and then every output is a NaN.
template <concepts::network Net, int8_origin Origin = int8_origin{}>
class int8_network {
    using T = typename Net::value_type;
    using graph = detail::int8::graph_from<typename Net::graph, Origin>;
    using codec = detail::int8::codec_for<graph>;
    using integer_network = detail::int8::integer_network<graph>;
    static constexpr auto& plan = detail::int8::integer_plan<graph, true>;

public:
    using value_type = T;
    using input_type = typename Net::input_type;
    using output_type = typename Net::output_type;
    using input_bytes = typename integer_network::input_type;
    using output_bytes = typename integer_network::output_type;

    static constexpr std::size_t input_size = Net::input_size;
    static constexpr std::size_t output_size = Net::output_size;
    static constexpr std::size_t multiply_adds = integer_network::multiply_adds;
    static constexpr bool gives_probabilities = Net::gives_probabilities;
    static constexpr std::size_t weight_bytes =
        ((sizeof(integer_network) + alignof(codec) - 1) / alignof(codec) * alignof(codec)) + sizeof(codec);
    static constexpr std::size_t working_bytes = plan.bytes + integer_network::frame_bytes + sizeof(output_type);
    /// It serves `integers` too.
    static constexpr std::size_t workspace_bytes =
        plan.bytes > integer_network::workspace_bytes ? plan.bytes : integer_network::workspace_bytes;

    /// What one call costs the evaluator, in the units of meta/stages.hpp.
    static constexpr std::uint64_t call_effort = (4 * multiply_adds) + integer_network::window_effort +
                                                 integer_network::extra_effort +
                                                 (40 * detail::total_of(graph::facts, &detail::node_facts::size)) + 500;

    /// `bounds` costs twice this. It searches a table where a call reads one entry.
    static constexpr std::uint64_t effort =
        call_effort + (integer_network::lookups * detail::int8::byte_table::bounds_effort / 2);

    /// Bytes to bytes, with no floating-point code: `net.integers(bytes)`.
    integer_network integers;

    CTNN_PER_TARGET constexpr int8_network() = default;

    /// As `write_header` and `ctnn-import` spell it.
    CTNN_PER_TARGET constexpr int8_network(stored_int8 /*format*/, std::initializer_list<double> ends,
                                           std::initializer_list<std::initializer_list<std::int32_t>> layers) {
        detail::int8::read_fields(codec_, ends);
        integers.read(layers);
    }

    /// The encodings of the input and the output, for the parts of ctnn that work on `integers`.
    CTNN_PER_TARGET [[nodiscard]] constexpr const codec& ends() const { return codec_; }

    CTNN_PER_TARGET [[nodiscard]] constexpr explicit operator bool() const { return codec_.status == int8_status::ok; }

    CTNN_PER_TARGET [[nodiscard]] constexpr int8_status status() const { return codec_.status; }

    /// Which output it is, if the status is `lost_output`.
    CTNN_PER_TARGET [[nodiscard]] constexpr std::size_t lost_output() const { return codec_.lost_output; }

    /// Why it converts to false, in words: `std::puts(net.complaint().data())`.
    CTNN_PER_TARGET [[nodiscard]] constexpr meta::sentence complaint() const {
        return detail::int8::explain(status(), lost_output());
    }

    /// Inputs beyond those that calibration saw saturate. If one is a NaN, so is every output.
    /// Each call may be given a `workspace` as its last argument.
    CTNN_PER_TARGET [[nodiscard]] constexpr output_type
    operator()(const detail::checked_input<typename Net::graph>& input, concepts::workspace auto&... memory) const {
        return (*this)(static_cast<const input_type&>(input), memory...);
    }

    template <std::same_as<input_type> Input>
    CTNN_PER_TARGET [[nodiscard]] constexpr output_type operator()(const Input& input,
                                                                   concepts::workspace auto&... memory) const {
        output_type output;
        call_into(output, input, memory...);
        return output;
    }

    /// Runs a batch. Spans of different lengths are refused, and nothing is written.
    CTNN_PER_TARGET constexpr bool predict(std::span<const input_type> inputs, std::span<output_type> outputs,
                                           concepts::workspace auto&... memory) const {
        for (std::size_t i = 0; inputs.size() == outputs.size() && i < inputs.size(); ++i) {
            call_into(outputs[i], inputs[i], memory...);
        }
        return inputs.size() == outputs.size();
    }

    /// A NaN becomes the lowest or the highest byte.
    CTNN_PER_TARGET [[nodiscard]] constexpr input_bytes
    encode(const detail::checked_input<typename Net::graph>& input) const {
        return encode(static_cast<const input_type&>(input));
    }

    template <std::same_as<input_type> Input>
    CTNN_PER_TARGET [[nodiscard]] constexpr input_bytes encode(const Input& input) const {
        input_bytes bytes;
        bool ignored = true;
        codec_.encode(bytes.data(), input.data(), ignored);
        return bytes;
    }

    CTNN_PER_TARGET [[nodiscard]] constexpr output_type decode(const output_bytes& bytes) const {
        output_type output;
        for (std::size_t i = 0; i < output_size; ++i) {
            output[i] = codec_.decoded(bytes[i], i);
        }
        return output;
    }

    CTNN_PER_TARGET [[nodiscard]] constexpr int8_encoding input_encoding(std::size_t index) const {
        return codec_.input_encoding(index);
    }

    CTNN_PER_TARGET [[nodiscard]] constexpr int8_encoding output_encoding(std::size_t index) const {
        return codec_.output_encoding(index);
    }

    /// True of a classifier, whose largest byte is therefore its class.
    CTNN_PER_TARGET [[nodiscard]] constexpr bool outputs_share_encoding() const { return codec_.outputs_share; }

    /// The encoding that all outputs share. If they share none, its scale is a NaN.
    CTNN_PER_TARGET [[nodiscard]] constexpr int8_encoding output_encoding() const {
        return outputs_share_encoding() ? output_encoding(0) : int8_encoding{std::numeric_limits<double>::quiet_NaN()};
    }

    /// For the prover. Encoding and decoding keep the order of numbers, so the ends of each interval suffice.
    CTNN_PER_TARGET constexpr void bounds(math::intervals<T, output_size>& y,
                                          const math::intervals<T, input_size>& x) const {
        bool usable = static_cast<bool>(*this);
        meta::boxed<meta::zeroed<byte_bounds>> room;
        byte_bounds& bytes = room.value;
        for (std::size_t i = 0; usable && i < input_size; ++i) {
            usable = x.at[i].is_bounded();
            bytes.least_x[i] = codec_.encoder_for(i)(usable ? static_cast<T>(x.at[i].lower) : 0, usable);
            bytes.most_x[i] = codec_.encoder_for(i)(usable ? static_cast<T>(x.at[i].upper) : 0, usable);
        }
        integers.bounds({bytes.least_y, bytes.most_y}, {bytes.least_x, bytes.most_x});
        for (std::size_t i = 0; i < output_size; ++i) {
            y.at[i] = usable
                          ? math::interval<T>(codec_.decoded(bytes.least_y[i], i), codec_.decoded(bytes.most_y[i], i))
                          : math::interval<T>::anything();
        }
    }

    /// For its linear bounds.
    static constexpr circuit_size operations = detail::int8::network_operations<graph>::size;

    CTNN_PER_TARGET constexpr void list_operations(auto& circuit, neuron_id* y, const neuron_id* x) const {
        detail::int8::network_operations<graph>::list(codec_, integers, circuit, y, x);
    }

    CTNN_PER_TARGET constexpr bool operator==(const int8_network&) const = default;

private:
    friend class detail::int8::conversion<Net>;
    template <class, class, bool>
    friend class detail::int8::calibration_job;

    /// `memory` is a workspace, or nothing.
    CTNN_PER_TARGET [[gnu::always_inline]] constexpr void call_into(output_type& output, const input_type& input,
                                                                    auto&... memory) const {
        detail::int8::with_bytes<plan.bytes, workspace_bytes>(
            [&](std::int8_t* bytes) __attribute__((always_inline)) {
                constexpr std::size_t first = plan.offsets[0].result;
                constexpr std::size_t last = plan.offsets[graph::depth].result;
                bool usable = static_cast<bool>(*this);
                codec_.encode(bytes + first, input.data(), usable);
                integers.template run<true>(bytes + last, bytes + first, bytes);
                T* y = output.data();
                for (std::size_t i = 0; i < output_size; ++i) {
                    y[i] = codec_.decoded(bytes[last + i], i);
                }
                for (std::size_t i = 0; !usable && i < output_size; ++i) {
                    y[i] = std::numeric_limits<T>::quiet_NaN();
                }
            },
            memory...);
    }

    struct byte_bounds {
        std::int8_t least_x[input_size], most_x[input_size];
        std::int8_t least_y[output_size], most_y[output_size];
    };

    codec codec_;
};

} // namespace ctnn
