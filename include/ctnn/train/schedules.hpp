// Rate schedules. A schedule is called with the epoch, counted from 0, and the number of epochs, and returns the
// factor on the optimiser's rate.
// Technique: a schedule is a function of the epoch with no state, so a job can resume anywhere.
#pragma once

#include <ctnn/math/lanes.hpp>
#include <ctnn/train/optimizers.hpp>

#include <concepts>
#include <cstddef>

namespace ctnn {
namespace concepts {

template <class Schedule>
concept schedule = std::is_invocable_r_v<double, const Schedule&, std::size_t, std::size_t>;

} // namespace concepts

struct constant_rate {
    CTNN_PER_TARGET constexpr double operator()(std::size_t /*epoch*/, std::size_t /*epochs*/) const { return 1; }
};

/// Multiplies the rate by `factor` after every `every` epochs; with `every` 1, an exponential decay.
struct step_decay {
    std::size_t every = 1;
    double factor = 0.1;

    CTNN_PER_TARGET constexpr double operator()(std::size_t epoch, std::size_t /*epochs*/) const {
        return every == 0 ? 1 : detail::power(factor, epoch / every);
    }
};

/// A straight line from the full rate, which would reach `final_factor` in the epoch after the last.
struct linear_decay {
    double final_factor = 0;

    CTNN_PER_TARGET constexpr double operator()(std::size_t epoch, std::size_t epochs) const {
        return 1 + ((final_factor - 1) * static_cast<double>(epoch) / static_cast<double>(epochs));
    }
};

/// Rises in a line through `warmup` epochs, then follows half a cosine from the full rate towards `final_factor`.
struct cosine_decay {
    std::size_t warmup = 0;
    double final_factor = 0;

    CTNN_PER_TARGET constexpr double operator()(std::size_t epoch, std::size_t epochs) const {
        if (epoch < warmup) {
            return static_cast<double>(epoch + 1) / static_cast<double>(warmup + 1);
        }
        // (1 + cos 2a) / 2 = cos² a, and up to a right angle the series for cos a is short.
        const double angle =
            1.5707963267948966 * static_cast<double>(epoch - warmup) / static_cast<double>(epochs - warmup);
        double cosine = 1;
        for (int k = 22; k > 0; k -= 2) {
            cosine = 1 - math::times(cosine, angle * angle / (k * (k - 1)));
        }
        return final_factor + math::times(1 - final_factor, cosine * cosine);
    }
};

} // namespace ctnn
