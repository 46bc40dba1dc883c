// error: layer 1: it has no int8 form, since it states no form

#include <ctnn/ctnn.hpp>

using namespace ctnn;

struct silent {
    template <class T, tensor_shape In>
    struct on : dense<1>::on<T, In> {
        static constexpr void forward(const auto& /*table*/, auto& y, const auto& /*x*/) { y = {}; }
    };
};

constexpr sample<2, 1> rows[] = {{{0, 0}, {0}}, {{0, 1}, {1}}};
constexpr auto in_int8 = quantize(network<input<2>, silent>::random(1), rows);
