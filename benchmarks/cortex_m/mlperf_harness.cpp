// Runs the model of model.h on the rows of rows.hpp, and prints its outputs' bytes and the stack that it took.
#include "board.hpp"
#include "model.h"
#include "rows.hpp"

#include <cstdint>

namespace {

std::int8_t output[MODEL_OUTPUT_SIZE];

[[gnu::noinline]] int stack_of_a_call(const std::int8_t* input) {
    constexpr int painted = 4096;
    volatile std::uint8_t* top = nullptr;
    asm volatile("mov %0, sp" : "=r"(top));
    for (int i = 1; i <= painted; ++i) {
        top[-i] = 0xA5;
    }
    model_run_int8(input, output);
    int used = painted;
    while (top[-used] == 0xA5) {
        --used;
    }
    return used;
}

} // namespace

int firmware_main() {
    for (const auto& row : rows) {
        board::write(stack_of_a_call(row));
        for (const std::int8_t byte : output) {
            board::write(" ");
            board::write(int{byte});
        }
        board::write("\n");
    }
    return 0;
}
