// error: layer 1: it has no int8 form, since it has an activation but no weighted_sums

#include <ctnn/ctnn.hpp>

using namespace ctnn;

struct neuron {
    template <class T, tensor_shape In>
    struct on : activated_layer<sigmoid> {
        static constexpr tensor_shape output = shape_of<1>;
        using parameters = weights_and_biases<T, 1, In.size()>;
        static constexpr std::size_t matrix_inputs = In.size();

        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            math::affine<0, In.size()>(y, table, x, sigmoid::forward);
        }
    };
};

constexpr sample<2, 1> rows[] = {{{0, 0}, {0}}, {{0, 1}, {1}}};
constexpr auto in_int8 = quantize(network<input<2>, neuron>{}, rows);
