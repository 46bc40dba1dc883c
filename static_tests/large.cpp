// Valid programs that come near the compilers' limits on depth and on steps.
#include <ctnn/imported.hpp>

using namespace ctnn;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it repeats a list
#define TEN(x) x, x, x, x, x, x, x, x, x, x

constexpr sample<2000, 1> row{{TEN(TEN(TEN(1.5F))), TEN(TEN(TEN(2.5F)))}, {1}};
static_assert(row.input[999] == 1.5F && row.input[1999] == 2.5F);

// The state of a real WaveNet.
constexpr std::size_t state = 49'104;
constexpr feedback<network<input<state + 1>, relu>, carried{1, 1, state}> model{};
constinit stream live{model};

constexpr auto drawn = mlp<784, 320, 150, 10>::random(1);
static_assert(drawn.parameter_count > 300'000 && drawn.layer<2>().weights[9][149] != 0);
