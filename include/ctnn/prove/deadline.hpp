// The end of a budget in seconds.
// Technique: this is the one place where the core asks an operating system for anything. Without one, and in the
// compiler, there is no clock, and only operations are counted.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/prove/answer.hpp>

#include <cstdint>

#if __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32))
#include <ctime>
#define CTNN_DETAIL_HAS_CLOCK 1
#else
#define CTNN_DETAIL_HAS_CLOCK 0
#endif

namespace ctnn::detail::inline CTNN_TARGET {

class deadline {
public:
    /// How many operations may pass between two looks at the clock: about a millisecond's worth.
    static constexpr std::uint64_t turn = 20'000'000;

    std::uint64_t operations;

    constexpr explicit deadline(const proof_budget& budget) : operations(budget.operations) {
        if (CTNN_DETAIL_HAS_CLOCK && !__builtin_is_constant_evaluated() && budget.seconds != 0) {
            is_timed_ = true;
            end_ = now() + budget.seconds;
            operations = operations == proof_budget{}.operations ? ~std::uint64_t{0} / 16 : operations;
        }
    }

    [[nodiscard]] constexpr bool has_passed() const { return is_timed_ && !(now() < end_); }

private:
    static double now() {
#if CTNN_DETAIL_HAS_CLOCK && defined(_WIN32) // MinGW lacks timespec_get, and Windows's clock() tells elapsed time.
        return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
#elif CTNN_DETAIL_HAS_CLOCK
        std::timespec read{};
        static_cast<void>(std::timespec_get(&read, TIME_UTC));
        return static_cast<double>(read.tv_sec) + (1e-9 * static_cast<double>(read.tv_nsec));
#else
        return 0;
#endif
    }

    bool is_timed_ = false;
    double end_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET
