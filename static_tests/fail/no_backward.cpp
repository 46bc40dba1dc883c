// error: layer 2 has no backward step for its own forward, so it cannot be trained
#include <ctnn/ctnn.hpp>

using namespace ctnn;

struct negated {
    template <class T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr tensor_shape output = In;
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& x) { y[0] = -x[0]; }
    };
};

constexpr sample<1, 1> rows[] = {{{1}, {2}}};
const auto run = train(network<input<1>, dense<1>, negated>::random(1), rows, training{});
