// An integer network between an encoder and a decoder, so that it is called like the network that it came from.
// Technique: it meets the concepts that a float network meets, so scores and proofs take it as it is.
#pragma once

#include <ctnn/math/interval.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/integer_network.hpp>
#include <ctnn/quantize/narrowing.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace ctnn {
namespace detail::int8 {

/// Up to so many inputs of a dense layer are taken for measurements in different units, and more for a signal.
inline constexpr std::size_t most_separate_features = 32;

/// Which inputs share an encoding. Only a first layer that weighs each channel on its own can make up for several.
template <class Graph>
struct input_channels {
    static constexpr std::size_t size = Graph::first::result::size;
    static constexpr std::size_t count = dense_alone_reads<Graph, 1> && size <= most_separate_features ? size : 1;
    static constexpr std::size_t stride = 1;
};

template <scales_its_input Graph>
struct input_channels<Graph> {
    static constexpr std::size_t count = layer_at<Graph, 1>::length;
    static constexpr std::size_t stride = layer_at<Graph, 1>::stride;
};

/// Floats to bytes. It never falls as x rises.
template <class T>
struct encoder {
    T inverse = 0;
    T offset = 0; ///< Puts the lowest byte between 0 and 1, so that cutting off the fraction rounds.

    static constexpr encoder of(const int8_encoding& encoding) {
        return {math::nearest_to<T>(1 / encoding.scale), math::nearest_to<T>(encoding.zero + 128.5)};
    }

    [[nodiscard]] constexpr int8_encoding encoding() const {
        return {1 / double{inverse}, static_cast<std::int32_t>(offset - T(128.5))};
    }

    /// A NaN has no byte, and clears `all_numbers`.
    [[gnu::always_inline]] constexpr byte operator()(T x, bool& all_numbers) const {
        using bits = math::unsigned_like<T>;
        // The evaluators refuse to overflow, and so large an x saturates anyway.
        const T place =
            __builtin_is_constant_evaluated() && !math::is_within(x, T(0x1p60)) ? x : math::times(x, inverse) + offset;
        if (__builtin_bit_cast(bits, place) < __builtin_bit_cast(bits, T(256))) [[likely]] {
            return static_cast<byte>(static_cast<std::int32_t>(place) - 128);
        }
        all_numbers = all_numbers && !math::is_nan(place);
        return __builtin_bit_cast(bits, place) >> (8 * sizeof(T) - 1) != 0 ? -128 : 127;
    }

    /// The same for as many numbers as fill a register. False, with nothing written, if one may be a NaN or huge.
    template <std::size_t Width>
    [[gnu::always_inline]] bool try_register(byte* to, const T* x) const {
        using lanes = math::processor_lanes<T, Width>;
        const lanes place = (math::detail::block<T, Width>{0}.load(x) * inverse) + offset;
        if (!math::surely_below(math::magnitude(place), lanes(0x1p30))) {
            return false;
        }
        store_saturated(to, __builtin_convertvector(place.numbers, math::vector<std::int32_t, Width>) - 128);
        return true;
    }

    friend constexpr bool operator==(const encoder&, const encoder&) = default;
};

template <class Net>
class conversion;

} // namespace detail::int8

/// What `quantize` gives for a `Net`. It converts to false if calibration failed, and then every output is a NaN.
template <concepts::network Net>
class int8_network {
    using T = typename Net::value_type;
    using graph = typename Net::graph;
    using channels = detail::int8::input_channels<graph>;
    using integer_network = detail::int8::integer_network<graph>;

public:
    using value_type = T;
    using input_type = typename Net::input_type;
    using output_type = typename Net::output_type;
    using input_bytes = typename integer_network::input_type;
    using output_bytes = typename integer_network::output_type;

    static constexpr std::size_t input_size = Net::input_size;
    static constexpr std::size_t output_size = Net::output_size;
    static constexpr std::size_t multiply_adds = integer_network::multiply_adds;
    static constexpr bool gives_probabilities = graph::last::layer::gives_probabilities;
    static constexpr std::size_t weight_bytes =
        sizeof(integer_network) + (channels::count * sizeof(detail::int8::encoder<T>)) + (2 * sizeof(T));
    static constexpr std::size_t working_bytes =
        integer_network::working_bytes + sizeof(input_bytes) + sizeof(output_bytes) + sizeof(output_type);

    /// What one call costs the evaluator, in the units of meta/stages.hpp. `bounds` costs about twice as much.
    static constexpr std::uint64_t effort = (4 * multiply_adds) + integer_network::window_effort +
                                            (40 * detail::total_of(graph::facts, &detail::node_facts::size)) + 500;

    /// Bytes to bytes, with no floating-point code: `net.integers(bytes)`.
    integer_network integers;

    [[nodiscard]] constexpr explicit operator bool() const { return output_scale_ != 0; }

    /// Inputs beyond those that calibration saw saturate. If one is a NaN, so is every output.
    [[nodiscard]] constexpr output_type operator()(const detail::checked_input<graph>& input) const {
        return (*this)(static_cast<const input_type&>(input));
    }

    template <std::same_as<input_type> Input>
    [[nodiscard]] constexpr output_type operator()(const Input& input) const {
        bool usable = static_cast<bool>(*this);
        output_type output = decode(integers(encode(input, usable)));
        for (std::size_t i = 0; !usable && i < output_size; ++i) {
            output[i] = std::numeric_limits<T>::quiet_NaN();
        }
        return output;
    }

    /// Runs a batch. Spans of different lengths are refused, and nothing is written.
    constexpr bool predict(std::span<const input_type> inputs, std::span<output_type> outputs) const {
        for (std::size_t i = 0; inputs.size() == outputs.size() && i < inputs.size(); ++i) {
            outputs[i] = (*this)(inputs[i]);
        }
        return inputs.size() == outputs.size();
    }

    /// A NaN becomes the lowest or the highest byte.
    [[nodiscard]] constexpr input_bytes encode(const detail::checked_input<graph>& input) const {
        bool ignored = true;
        return encode(input, ignored);
    }

    [[nodiscard]] constexpr output_type decode(const output_bytes& bytes) const {
        output_type output;
        for (std::size_t i = 0; i < output_size; ++i) {
            output[i] = math::times(static_cast<T>(bytes[i] - output_zero_), output_scale_);
        }
        return output;
    }

    [[nodiscard]] constexpr int8_encoding input_encoding(std::size_t index) const {
        return encoder_for(index).encoding();
    }
    [[nodiscard]] constexpr int8_encoding output_encoding() const { return {output_scale_, output_zero_}; }

    /// For the prover. Encoding and decoding keep the order of numbers, so the ends of each interval suffice.
    constexpr void bounds(math::intervals<T, output_size>& y, const math::intervals<T, input_size>& x) const {
        bool usable = static_cast<bool>(*this);
        input_type least{};
        input_type most{};
        for (std::size_t i = 0; usable && i < input_size; ++i) {
            usable = x.at[i].is_bounded();
            least[i] = usable ? static_cast<T>(x.at[i].lower) : 0;
            most[i] = usable ? static_cast<T>(x.at[i].upper) : 0;
        }
        const auto bytes = integers.bounds(encode(least), encode(most));
        const output_type lower = decode(bytes.first);
        const output_type upper = decode(bytes.second);
        for (std::size_t i = 0; i < output_size; ++i) {
            y.at[i] = usable ? math::interval<T>(lower[i], upper[i]) : math::interval<T>::anything();
        }
    }

    friend constexpr bool operator==(const int8_network&, const int8_network&) = default;

private:
    friend class detail::int8::conversion<Net>;

    [[nodiscard]] [[gnu::always_inline]] constexpr const auto& encoder_for(std::size_t index) const {
        return encoders_[index / channels::stride % channels::count];
    }

    constexpr input_bytes encode(const input_type& input, bool& all_numbers) const {
        input_bytes bytes;
        const T* from = input.data();
        std::int8_t* to = bytes.data();
        std::size_t i = 0;
        constexpr std::size_t width = math::processor_width<T, input_size>;
        if constexpr (channels::count == 1 && width >= 4 && width <= input_size) {
            while (!__builtin_is_constant_evaluated() && i + width <= input_size &&
                   encoders_[0].template try_register<width>(to + i, from + i)) {
                i += width;
            }
        }
        for (; i < input_size; ++i) {
            to[i] = encoder_for(i)(from[i], all_numbers);
        }
        return bytes;
    }

    detail::int8::encoder<T> encoders_[channels::count];
    T output_scale_ = 0;
    std::int32_t output_zero_ = 0;
};

} // namespace ctnn
