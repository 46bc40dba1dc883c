// Why `quantize` failed: as a value, as a sentence, and as the error of a plain call in the compiler.
// Technique: a constant expression that calls a function which is not constexpr fails with that function's name, so a
// plain call can give a message that depends on values.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn {

enum class int8_status : std::uint8_t {
    ok,
    no_rows,
    bad_number,         ///< The rows, or what the float network made of them, hold a NaN or a number beyond 2^40.
    bad_input_encoding, ///< In `int8_options`.
    lost_output,        ///< On the rows, an output is far from the float network's.
};

namespace detail::inline CTNN_TARGET::int8 {

constexpr meta::sentence explain(int8_status status, std::size_t output) {
    using enum int8_status;
    return meta::require(status != no_rows && status != bad_number,
                         "calibration met no sample, a NaN, or a number beyond 2^40") |
           meta::require(status != bad_input_encoding,
                         "an input encoding needs a scale from 2^-40 to 2^32, and a zero from -128 to 127") |
           meta::require(status != lost_output, "int8 has lost output ", output,
                         ": on the rows it is far from the float network's");
}

// None of these is constexpr, so that its name is the compiler's error.
inline void calibration_met_a_nan_or_a_huge_number_or_a_bad_input_encoding() {}
// NOLINTBEGIN(readability-identifier-naming): they name a macro
inline void too_many_rows_for_one_constant_expression_so_use_quantized_or_CTNN_QUANTIZED() {}
inline void too_many_rows_for_one_constant_expression_so_use_CTNN_QUANTIZED() {}
// NOLINTEND(readability-identifier-naming)
inline void too_many_rows_for_the_compiler_so_call_quantize_at_run_time() {}
inline void int8_has_lost_an_output_and_quantized_tells_which() {}
template <std::size_t Output>
void int8_has_lost_output() {}

/// Each output that an error can name costs every program an instantiation.
inline constexpr std::size_t most_named_outputs = 256;

/// Picks the error for `output` out of a table.
template <std::size_t... Output>
constexpr auto error_for_lost(std::size_t output, std::index_sequence<Output...> /*named*/) {
    using error = void (*)();
    const error errors[] = {int8_has_lost_output<Output>...};
    return output < sizeof...(Output) ? errors[output] : int8_has_lost_an_output_and_quantized_tells_which;
}

} // namespace detail::inline CTNN_TARGET::int8
} // namespace ctnn
