// Checks a network against outputs that were computed elsewhere.
// Technique: references to arrays deduce the lengths of braced lists, so a short list cannot be filled with zeros.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/network/network.hpp>

#include <cstddef>

namespace ctnn {

/// Whether each output is within `tolerance` (1 + |expected|) of the expected one. A NaN never is.
template <concepts::model Net, std::size_t Inputs, std::size_t Outputs>
    requires(Inputs == Net::input_size && Outputs == Net::output_size)
CTNN_PER_TARGET [[nodiscard]] constexpr bool reproduces(const Net& net, const typename Net::value_type (&input)[Inputs],
                                                        const typename Net::value_type (&expected)[Outputs],
                                                        double tolerance) {
    const auto output = net(__builtin_bit_cast(typename Net::input_type, input));
    for (std::size_t i = 0; i < Outputs; ++i) {
        const double wanted = expected[i];
        const double error = static_cast<double>(output[i]) - wanted;
        if (math::is_nan(error) || (error < 0 ? -error : error) > tolerance * (1 + (wanted < 0 ? -wanted : wanted))) {
            return false;
        }
    }
    return true;
}

} // namespace ctnn
