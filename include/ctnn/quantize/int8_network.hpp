// An integer network between an encoder and a decoder, so that it is called like the network that it came from.
// Technique: it meets the concepts that a float network meets, so scores and proofs take it as it is.
#pragma once

#include <ctnn/math/interval.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/integer_network.hpp>
#include <ctnn/quantize/narrowing.hpp>
#include <ctnn/quantize/status.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace ctnn {
namespace detail::int8 {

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

/// All that an int8 network holds beside its integers.
template <class T, std::size_t InputChannels, std::size_t OutputChannels>
struct codec {
    encoder<T> encoders[InputChannels];
    T output_scales[OutputChannels]{};
    std::int32_t output_zeros[OutputChannels]{};
    std::uint32_t lost_output = 0;
    int8_status status = int8_status::no_rows;
    bool inputs_share = false;
    bool outputs_share = false;

    friend constexpr bool operator==(const codec&, const codec&) = default;
};

template <class Net>
class conversion;

template <class Net, class Rows, bool InLanes>
class calibration_job;

} // namespace detail::int8

/// What `quantize` gives for a `Net`. It converts to false if that failed, and then every output is a NaN.
template <concepts::network Net>
class int8_network {
    using T = typename Net::value_type;
    using graph = typename Net::graph;
    static constexpr detail::int8::channels input_channels = detail::int8::encoding_plan_of<graph>.layouts[0];
    static constexpr detail::int8::channels output_channels =
        detail::int8::encoding_plan_of<graph>.layouts[graph::depth];
    using codec = detail::int8::codec<T, input_channels.count, output_channels.count>;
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
        ((sizeof(integer_network) + alignof(codec) - 1) / alignof(codec) * alignof(codec)) + sizeof(codec);
    static constexpr std::size_t working_bytes =
        integer_network::working_bytes + sizeof(input_bytes) + sizeof(output_bytes) + sizeof(output_type);

    /// What one call costs the evaluator, in the units of meta/stages.hpp.
    static constexpr std::uint64_t call_effort = (4 * multiply_adds) + integer_network::window_effort +
                                                 (40 * detail::total_of(graph::facts, &detail::node_facts::size)) + 500;

    /// `bounds` costs twice this. It searches a table where a call reads one entry.
    static constexpr std::uint64_t effort =
        call_effort + (integer_network::lookups * detail::int8::byte_table::bounds_effort / 2);

    /// Bytes to bytes, with no floating-point code: `net.integers(bytes)`.
    integer_network integers;

    [[nodiscard]] constexpr explicit operator bool() const { return codec_.status == int8_status::ok; }

    [[nodiscard]] constexpr int8_status status() const { return codec_.status; }

    /// Which output it is, if the status is `lost_output`.
    [[nodiscard]] constexpr std::size_t lost_output() const { return codec_.lost_output; }

    /// Why it converts to false, in words: `std::puts(net.complaint().data())`.
    [[nodiscard]] constexpr meta::sentence complaint() const { return detail::int8::explain(status(), lost_output()); }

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
            const std::size_t c = i / output_channels.stride % output_channels.count;
            output[i] = math::times(static_cast<T>(bytes[i] - codec_.output_zeros[c]), codec_.output_scales[c]);
        }
        return output;
    }

    [[nodiscard]] constexpr int8_encoding input_encoding(std::size_t index) const {
        return encoder_for(index).encoding();
    }

    [[nodiscard]] constexpr int8_encoding output_encoding(std::size_t index) const {
        return {codec_.output_scales[output_channels.of(index)], codec_.output_zeros[output_channels.of(index)]};
    }

    /// True of a classifier, whose largest byte is therefore its class.
    [[nodiscard]] constexpr bool outputs_share_encoding() const { return codec_.outputs_share; }

    /// The encoding that all outputs share. If they share none, its scale is a NaN.
    [[nodiscard]] constexpr int8_encoding output_encoding() const {
        return outputs_share_encoding() ? output_encoding(0) : int8_encoding{std::numeric_limits<double>::quiet_NaN()};
    }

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
    template <class, class, bool>
    friend class detail::int8::calibration_job;

    [[nodiscard]] [[gnu::always_inline]] constexpr const auto& encoder_for(std::size_t index) const {
        return codec_.encoders[index / input_channels.stride % input_channels.count];
    }

    constexpr input_bytes encode(const input_type& input, bool& all_numbers) const {
        input_bytes bytes;
        const T* from = input.data();
        std::int8_t* to = bytes.data();
        std::size_t i = 0;
        if constexpr (input_channels.count == 1 || detail::int8::reads_a_signal<graph>) {
            if (input_channels.count == 1 || codec_.inputs_share) {
                const auto shared = codec_.encoders[0];
                constexpr std::size_t width = math::processor_width<T, input_size>;
                if constexpr (width >= 4 && width <= input_size) {
                    while (!__builtin_is_constant_evaluated() && i + width <= input_size &&
                           shared.template try_register<width>(to + i, from + i)) {
                        i += width;
                    }
                }
                for (; i < input_size; ++i) {
                    to[i] = shared(from[i], all_numbers);
                }
            }
        }
        for (; i < input_size; ++i) {
            to[i] = encoder_for(i)(from[i], all_numbers);
        }
        return bytes;
    }

    codec codec_;
};

} // namespace ctnn
