// Both measures of an int8 network, on a network and rows that are drawn from a seed.
#pragma once

#include "catch.hpp"
#include "measures.hpp"
#include "networks.hpp"

namespace int8_networks {

template <class Net>
void check_near_and_bounded(std::uint64_t seed) {
    const auto net = drawn<Net>(seed);
    const auto rows = random_inputs<Net, 200>(seed);
    const auto in_int8 = quantize(net, rows);
    REQUIRE(in_int8);
    CHECK(worst_error(net, in_int8, rows) < 0.05);
    CHECK(escapes_from_bounds(in_int8, rows, seed) == 0);
}

} // namespace int8_networks
