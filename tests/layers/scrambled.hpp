// A network whose every parameter matters.
#pragma once

#include <ctnn/math/random.hpp>

#include <array>

namespace suite {

/// Every parameter is drawn, biases too, so that no term of a formula hides behind a zero or a one.
template <class Net>
constexpr Net scrambled() {
    ctnn::math::random_numbers random(7);
    std::array<typename Net::value_type, Net::parameter_count> flat{};
    for (auto& parameter : flat) {
        parameter = random.uniform(typename Net::value_type(0.75));
    }
    Net net;
    return net.set_parameters(flat) ? net : Net{};
}

} // namespace suite
