// Long packs build under default limits.
#include <ctnn/ctnn.hpp>

#include <utility>

using namespace ctnn;

template <std::size_t... I>
auto chain(std::index_sequence<I...>) -> mlp<3, 2 + (I % 5)...>;

using hundred = decltype(chain(std::make_index_sequence<100>{}));
constexpr auto start = hundred::random(1);
constexpr sample<3, 6> row{{1, 2, 3}, {1, 1, 1, 1, 1, 1}};
static_assert(hundred::depth == 100 && trace(start, row.input).output() == start(row.input));
static_assert(gradient(step(start, row, sgd{}), row).loss < gradient(start, row).loss);

// Every other layer adds the input again: 150 times.
template <std::size_t... I>
auto ladder(std::index_sequence<I...>)
    -> network<input<2>, std::conditional_t<I % 2 == 0, scale_shift<>, add<"input">>...>;

using three_hundred = decltype(ladder(std::make_index_sequence<300>{}));
static_assert(three_hundred::depth == 300 && three_hundred::random(1)({1, -2}) == std::array<float, 2>{151, -302});

constexpr sample<2, 2> rung{{1, -2}, {0, 0}};
static_assert(gradient(three_hundred::random(1), rung).layer<0>().biases[0] ==
              151); // The error, through 149 factors of 1.

int main() {
    const volatile float one = 1;
    return three_hundred::random(1)({one, -2})[0] == 151 && start({one, 2, 3}) == start(row.input) ? 0 : 1;
}
