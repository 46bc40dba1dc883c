// Runs the int8 cases, and with FLOAT_CASES those of ../equal_bits, and shows each hash that is not the pinned one.
// It checks this target's int8 kernels too.
#include "../quantize/kernel_cases.hpp"
#include "board.hpp"
#include "int8_cases.hpp"

namespace {

int count_differences(const auto& pinned) {
    const volatile std::uint64_t seed = 1;
    int differences = 0;
    for (const cases::pinned_case& one : pinned) {
        if (const std::uint64_t hash = one.run(seed); hash != one.hash) {
            board::print_line(one.name, ": ", hash);
            ++differences;
        }
    }
    return differences;
}

} // namespace

int firmware_main() {
    int differences = count_differences(cases::in_int8);
    kernel_cases::check_all(1, [&](const char* name) {
        board::print_line("wrong: ", name);
        ++differences;
    });
#ifdef FLOAT_CASES
    differences += count_differences(cases::all);
#endif
    return differences;
}
