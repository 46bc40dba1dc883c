#include "cases.hpp"
#include "each_target.hpp"

#include <cstdio>
#include <string>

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

/// An argument says how many bytes the widest register must be found to have.
int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) {
#if CTNN_DETAIL_CHOOSES_TARGET
    if (argc > 1 && std::to_string(ctnn::kernels::find_register_bytes()) != argv[1]) {
        std::printf("the registers are not of %s bytes\n", argv[1]);
        return 1;
    }
#endif
    return on_each_target(check_all);
}
