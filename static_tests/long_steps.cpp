// Proofs whose steps cannot pause, and which would overrun Clang's limit if a stage took one too many.
#include <ctnn/ctnn.hpp>

using namespace ctnn;

template <std::size_t Inputs>
constexpr auto stays_small(double distance) {
    return for_all(box_around(std::array<float, Inputs>{}, distance), out<0> < 100);
}

// 4,320 multiply-adds on intervals, in each of three boxes.
constexpr auto recurrent_net = network<input<15, 4>, gru<8>, last_step, dense<1>>::random(1);
constexpr auto three_boxes = stays_small<60>(0.01) && stays_small<60>(0.02) && stays_small<60>(0.03);
static_assert(proved<recurrent_net, three_boxes>);

// An int8 network whose cost lies in its windows, with no multiply-add to show it.
constexpr network<input<1, 8, 8>, max_pool<sliding{.size = 4, .stride = 1}>, max_pool<sliding{.size = 3, .stride = 1}>,
                  global_max_pool>
    pools;
constexpr sample<64, 1> blank[] = {{std::array<float, 64>{}, {0}}};
constexpr auto in_bytes = quantized<pools, blank>;
constexpr auto four_boxes = stays_small<64>(1) && stays_small<64>(2) && stays_small<64>(3) && stays_small<64>(4);
constexpr auto sixteen_boxes = four_boxes && four_boxes && four_boxes && four_boxes;
constexpr auto many_boxes = sixteen_boxes && sixteen_boxes;
static_assert(proved<in_bytes, many_boxes>);
