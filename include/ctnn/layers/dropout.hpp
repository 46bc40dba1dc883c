// In training, silences each number with the chance `Rate` and scales up the rest. Otherwise it changes nothing.
// Technique: the backward step draws the same mask again from the same seed, so no mask is stored.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/random.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {

template <double Rate = 0.5>
struct dropout {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        using tensor = math::values<T, In.size()>;

        static constexpr meta::sentence complaint =
            meta::require(Rate >= 0 && Rate < 1, "a dropout rate is at least 0 and below 1");
        static constexpr tensor_shape output = In;
        static constexpr bool stochastic = true;
        static constexpr bool only_moves = true;
        static constexpr forms::identity form{};
        using built_in = on;

        static constexpr timing along_time(int axis) { return {axis}; }

        static constexpr void forward(no_parameters /*table*/, tensor& y, const tensor& x) { y = x; }

        static constexpr void forward(const training_noise& noise, tensor& y, const tensor& x) {
            constexpr auto threshold = static_cast<std::uint64_t>(Rate * 0x1p64);
            math::random_numbers random(noise.seed);
            y = x;
            for (std::size_t i = 0; noise.active && i < In.size(); ++i) {
                y.at[i] = random.next() < threshold ? 0 : math::times(x.at[i], static_cast<T>(1 / (1 - Rate)));
            }
        }

        static constexpr void backward(const training_noise& noise, auto& /*gradient*/, const tensor& /*y*/,
                                       const tensor& dy, const tensor& /*x*/, tensor& dx) {
            forward(noise, dx, dy);
        }
    };
};

} // namespace ctnn
