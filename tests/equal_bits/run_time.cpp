#include "cases.hpp"
#include "each_target.hpp"

#include <cstdio>

namespace {

int check_all() {
    const volatile std::uint64_t seed = 1;
    int failures = 0;
    for (const auto& one : cases::all) {
        if (const std::uint64_t hash = one.run(seed); hash != one.hash) {
            std::printf("%s: 0x%08lX%08lX\n", one.name, static_cast<unsigned long>(hash >> 32U),
                        static_cast<unsigned long>(hash & 0xFFFFFFFF));
            ++failures;
        }
    }
    return failures;
}

} // namespace

int main() { return on_each_target(check_all); }
