// error: int8 has lost output 1

#include <ctnn/ctnn.hpp>

using namespace ctnn;

// The second output rises in one row alone, and the compiler has no room to compare them all.
constexpr auto rows = [] {
    std::array<sample<2, 1>, 5000> made{};
    for (std::size_t i = 0; i < made.size(); ++i) {
        made[i].input = {i % 2 == 0 ? 1.0F : 0.0F, i == 1001 ? 1.0F : 0.0F};
    }
    return made;
}();
constexpr network<input<2>, dense<2, relu>, dense<2>> net{{.weights = {{2000, 0}, {0, 1}}, .biases = {0, 0}},
                                                          {.weights = {{1, 0}, {0, 1}}, .biases = {0, 0}}};
constexpr auto in_int8 = quantized<net, rows>;
