// Between them, these int8 networks store every kind of field.
#pragma once

#include "../quantize/networks.hpp"

#include <ctnn/layers/take.hpp>

namespace stored {

using namespace ctnn;

using int8_extras =
    network<input<5>, input_scaling<>, named<"h", dense<4, relu>>, take<0, 2, 0, 1, 1>, named<"t", sigmoid>,
            from<"h", constant<4>>, add<"t">, subtract_constant<2, 1>, flatten, dense<2, tanh_>>;

template <class Net>
auto in_int8() {
    return quantize(int8_networks::drawn<Net>(1), int8_networks::random_inputs<Net, 50>(1));
}

/// Of the outputs' bytes, for bytes that count up.
template <class Net>
constexpr std::uint32_t hash_of_bytes(const Net& net) {
    std::uint32_t hash = 0;
    for (std::size_t step = 3; step < 60; step += 8) {
        typename Net::input_bytes x{};
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] = static_cast<std::int8_t>((i + 1) * step);
        }
        for (const std::int8_t y : net.integers(x)) {
            hash = (hash * 31) + static_cast<std::uint8_t>(y);
        }
    }
    return hash;
}

} // namespace stored
