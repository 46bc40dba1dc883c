// The compiler proves things about the values that ship: that an int8 copy stays close to its original, that an output
// never falls as an input rises, and that the int8 controller keeps its plant in a set.
#include <ctnn/ctnn.hpp>

#include <cstdio>

using namespace ctnn;

// From a room's temperature, relative to the wanted one, and the outside's: how far to open the heater's valve.
constexpr network<input<2>, dense<3, relu>, dense<1>> valve{
    {.weights = {{-1, 0}, {-1, -0.2F}, {0, -1}}, .biases = {1, 0, 1}},
    {.weights = {{0.3F, 0.2F, 0.1F}}, .biases = {0}}};

constexpr box<2> weather{.lower = {-1, -1}, .upper = {1, 1}};
constexpr sample<2, 1> corners[] = {{{-1, -1}, {0}}, {{-1, 1}, {0}}, {{1, -1}, {0}}, {{1, 1}, {0}}};
constexpr auto in_bytes = quantized<valve, corners>;

// The copy is never off by more than 0.02. It calls the valve open if the original does, unless that is a near thing.
constexpr side_by_side both{valve, in_bytes};
constexpr auto is_close = stays_close(both, weather, 0.02);
constexpr auto agrees = same_class(both, weather, /*lead*/ 0.02, /*threshold*/ 0.5);
static_assert(proved<both, is_close> && proved<both, agrees>);

// The room, a minute later: it drifts towards the outside, and the heater warms it.
constexpr network<input<3>, dense<1>> room{{.weights = {{0.9F, 0.05F, 0.2F}}, .biases = {-0.08F}}};
constexpr closed_loop heated{in_bytes, room};
constexpr auto stays_comfortable = for_all(weather, abs(out<0>) <= 1);
static_assert(proved<heated, stays_comfortable>);

// A room that is warmer now, by a tenth or more, is no colder a minute later.
constexpr auto two_rooms = varying<0>(heated);
constexpr auto keeps_order = never_falls(two_rooms, weather, 0.1);
static_assert(proved<two_rooms, keeps_order>);

int main() {
    const auto answer = prove(both, stays_close(both, weather, 0.001), {.seconds = 10});
    std::printf("Within 0.02, but not within 0.001: %s\n", answer.reason.data());
}
