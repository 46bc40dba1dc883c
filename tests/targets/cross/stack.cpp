// Holds each network's `working_bytes` against the stack that one call uses, and a call with a workspace against 1 KB.
// Technique: the free stack is painted before the call, and afterwards the deepest word that has changed is sought.
#include "../../quantize/networks.hpp"
#include "board.hpp"

#include <cstdint>

using namespace int8_networks;

// Visible to the linker, so that the optimiser cannot assume their values.
template <class Net>
constinit Net net{};
template <class Net>
constinit typename Net::input_type given{};
template <class Net>
constinit typename Net::output_type taken{};
template <class Net>
workspace<Net> memory;

namespace {

template <class Net>
[[gnu::noipa]] void run_once() {
    taken<Net> = net<Net>(given<Net>);
}

template <class Net>
[[gnu::noipa]] void run_in_workspace() {
    taken<Net> = net<Net>(given<Net>, memory<Net>);
}

[[gnu::noipa]] std::size_t stack_used_by(void (*function)()) {
    constexpr std::uint32_t paint = 0xA5C3'5A3C;
    constexpr std::size_t words = 8192;
    volatile std::uint32_t* top = nullptr;
    asm volatile("mov %0, sp" : "=r"(top));
    for (volatile std::uint32_t* word = top - words; word < top; ++word) {
        *word = paint;
    }
    function();
    const volatile std::uint32_t* deepest = top - words;
    while (deepest < top && *deepest == paint) {
        ++deepest;
    }
    return static_cast<std::size_t>(top - deepest) * sizeof paint;
}

template <class Net>
int exceeds_with_workspace(const char* name) {
#ifdef __OPTIMIZE__
    constexpr std::size_t most = 1024;
#else
    constexpr std::size_t most = 4096;
#endif
    const std::size_t used = stack_used_by(run_in_workspace<Net>);
    board::print_line(name, ": used ", used, " beside a workspace of ", sizeof(memory<Net>));
    return used <= most + sizeof(taken<Net>) ? 0 : 1;
}

/// The stated bytes must cover the measured ones in an optimised build, and not be uselessly more.
template <class Net>
int misstates(const char* name) {
    given<Net>.fill(0.5);
#ifdef __OPTIMIZE__
    const std::size_t used = stack_used_by(run_once<Net>);
    board::print_line(name, ": used ", used, " of ", Net::working_bytes);
    if (used > Net::working_bytes || Net::working_bytes > (2 * used) + 512) {
        return 1;
    }
#endif
    return exceeds_with_workspace<Net>(name);
}

using digits = network<input<64>, dense<32, relu>, dense<10>>;
using deep = mlp<16, 64, 64, 64, 64, 64, 64, 4>;
using shallow = mlp<16, 64, 64, 4>;
using with_state = network<input<8, 4>, gru<16>, lstm<8>, last_step, layer_norm<>, dense<2>>;

// The first block and the head of a keyword spotter, narrow enough to leave the paint some RAM.
using keywords = network<input<1, 49, 10>, conv<24, sliding{.size = {10, 4}, .stride = 2, .same = true}, relu>,
                         conv<24, sliding{.size = 3, .same = true}, relu, 24>, conv<24, sliding{.size = 1}, relu>,
                         global_average_pool, flatten, dense<12>, softmax>;

static_assert(deep::working_bytes == shallow::working_bytes);

} // namespace

int firmware_main() {
    return misstates<digits>("64-32-10") + misstates<deep>("deep") + misstates<layered>("layers") +
           misstates<windowed>("windows") + misstates<branched>("graph") + misstates<with_state>("recurrent") +
           misstates<int8_network<digits>>("int8 64-32-10") + misstates<int8_network<layered>>("int8 layers") +
           misstates<int8_network<windowed>>("int8 windows") + misstates<int8_network<branched>>("int8 graph") +
           exceeds_with_workspace<keywords>("keywords") +
           exceeds_with_workspace<int8_network<keywords>>("int8 keywords");
}
