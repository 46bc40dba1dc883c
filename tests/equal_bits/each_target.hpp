// Runs a check on each target that this program can choose on this processor.
#pragma once

#include <ctnn/kernels/widest.hpp>

#include <cstdio>

/// Calls `check()` from the widest registers down, and returns the sum of the failures that it counts.
int on_each_target(const auto& check) {
    int failures = 0;
#if CTNN_DETAIL_CHOOSES_TARGET
    for (std::uint8_t bytes = ctnn::kernels::find_register_bytes(); bytes >= 16; bytes /= 2) {
        std::printf("registers of %d bytes\n", bytes);
        ctnn::kernels::found_register_bytes = bytes;
        failures += check();
    }
#else
    failures = check();
#endif
    return failures;
}
