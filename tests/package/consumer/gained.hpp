#pragma once

#include <ctnn/layers/dense.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/prove/box.hpp>

#ifdef STRONG
inline constexpr float gain = 100;
#else
inline constexpr float gain = 1;
#endif

inline constexpr ctnn::network<ctnn::input<1>, ctnn::dense<1>> amplifier{{.weights = {{gain}}, .biases = {0}}};
inline constexpr ctnn::box<1> inputs{{0}, {1}};
