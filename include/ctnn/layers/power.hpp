// Raises the layer before to the power of a named one, number by number.
// Technique: every case is computed and `where` picks one, so each case gets arguments that make no NaN in any lane.
#pragma once

#include <ctnn/layers/arithmetic.hpp>
#include <ctnn/layers/functions.hpp>

#include <limits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

struct raising {
    using built_in = raising;

    /// log |a|, but 0 at 0. With the guard on b below, no step makes a NaN, which the compiler would refuse.
    static constexpr auto log_size = []<class V>(const V& a) {
        return math::log(math::where(math::magnitude(a) <= 0, math::all<V, 1>(), math::magnitude(a)));
    };
    static constexpr auto fraction = [](const auto& b) { return math::magnitude(b - round_::forward(b)); };

    static constexpr auto forward = []<class V>(const V& a, const V& b) {
        using limits = std::numeric_limits<math::element_of<V>>;
        const V size = math::exp(b * math::where(math::magnitude(b) > 0, log_size(a), V{}));
        const V of_zero =
            math::where(b > 0, V{}, math::where(b < 0, math::all<V, math::infinity<math::element_of<V>>>(), size));
        const V of_negative = math::where(fraction(b) > 0, math::all<V, limits::quiet_NaN()>(),
                                          math::where(fraction(b / 2) > 0, -size, size));
        return math::where(a < 0, of_negative, math::where(a <= 0, of_zero, size));
    };
    static constexpr auto to_left = []<class V>(const V& dy, const V& a, const V& b) {
        return dy * b * forward(a, math::where(math::magnitude(b) > 0, b - 1, b));
    };
    static constexpr auto to_right = [](const auto& dy, const auto& a, const auto& b) {
        return dy * forward(a, b) * log_size(a);
    };
    static constexpr auto bounds = [](const auto& a, const auto& b) {
        return math::through<exp_>(b * math::through<log_>(a));
    };
};

} // namespace detail::inline CTNN_TARGET

template <layer_name Exponent>
struct raise_to : combine<detail::raising, Exponent> {};

} // namespace ctnn
