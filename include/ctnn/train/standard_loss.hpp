// The loss that training uses: the recipe's own or, for a network that ends with `output_scaling`, that loss on
// standard scores.
// Technique: a loss that wraps another, so the trainer knows nothing of scaling.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Net>
concept scales_targets = requires { requires Net::graph::last::layer::scales_targets; };

template <class Net, class Loss>
class standard_loss {
    using T = typename Net::value_type;
    using values = math::values<T, Net::output_size>;
    using scaling = typename Net::graph::last;

public:
    constexpr standard_loss(const Net& net, const Loss& loss) : loss_(loss) {
        const auto& table = net.template table<scaling>();
        scaling::layer::for_each_place([&](std::size_t i, std::size_t channel) {
            deviation_.at[i] = table.at[0].at[channel];
            mean_.at[i] = table.at[1].at[channel];
        });
    }

    constexpr auto operator()(const values& y, const values& target, values& dy, T weight) const {
        const auto value = loss_(math::mapped(score, y, mean_, deviation_),
                                 math::mapped(score, target, mean_, deviation_), dy, weight);
        math::map(dy, [](const auto& slope, const auto& deviation) { return slope / deviation; }, dy, deviation_);
        return value;
    }

private:
    static constexpr auto score = [](const auto& y, const auto& mean, const auto& deviation) {
        return (y - mean) / deviation;
    };

    Loss loss_;
    values mean_{}, deviation_{};
};

template <class Net, class Loss>
using training_loss = std::conditional_t<scales_targets<Net>, standard_loss<Net, Loss>, Loss>;

template <class Net, class Loss>
constexpr training_loss<Net, Loss> loss_for(const Net& net, const Loss& loss) {
    if constexpr (scales_targets<Net>) {
        return {net, loss};
    } else {
        return loss;
    }
}

} // namespace ctnn::detail::inline CTNN_TARGET
