// The standard normal distribution, which GELU needs.
// Technique: the tail is the density times a slowly varying ratio, so one polynomial serves from zero to infinity.
#pragma once

#include <ctnn/math/exponential.hpp>
#include <ctnn/math/function.hpp>
#include <ctnn/math/lanes.hpp>

namespace ctnn::math::inline CTNN_TARGET {
namespace detail {

// Φ(-x) e^(x²/2) / t as a polynomial in 2t - 1, where t = 4 / (4 + x), highest power first. It interpolates at the
// Chebyshev points, to a relative 5e-08 for float and 2e-16 for double.
template <lanes V>
CTNN_DETAIL_FORMULA constexpr V tail_ratio(const V& centred) {
    if constexpr (sizeof(element_of<V>) == 4) {
        return polynomial<-4.18328843e-07F, 3.92803887e-05F, 3.33775606e-05F, -0.000390834271F, -0.000869957719F,
                          0.00187797299F, 0.0150991512F, 0.0466317015F, 0.0967843498F, 0.151974099F, 0.188821283F>(
            centred);
    } else {
        return polynomial<-4.434351260987277e-10, 3.211454717481317e-10, 4.1340111938766006e-09,
                          -4.9020847852348786e-09, -1.997462688140565e-08, 4.0579794201183914e-08,
                          6.655819747208905e-08, -2.5677372017785853e-07, -1.5655171917399e-07, 1.4807449569186901e-06,
                          1.7881843773272038e-07, -8.786411146455962e-06, -4.769768720984189e-07, 5.777378769692185e-05,
                          3.3336064725932094e-05, -0.0004077046219705911, -0.0008699230907225889, 0.0018850472422843282,
                          0.0150991437226906, 0.0466304644898918, 0.09678435018555413, 0.15197416049297327,
                          0.18882128260393788>(centred);
    }
}

struct normal_density_formula {
    template <lanes V>
    CTNN_DETAIL_FORMULA constexpr V operator()(const V& x) const {
        const V held = clamp<-40, 40>(x);
        return exp(held * held * spread<V, -0.5>) * spread<V, 0.3989422804014327>;
    }
};

struct normal_cdf_formula {
    template <lanes V>
    CTNN_DETAIL_FORMULA constexpr V operator()(const V& x) const {
        const V distance = clamp<0, 40>(magnitude(x));
        const V t = 4 / (4 + distance);
        const V tail = tail_ratio(t * 2 - 1) * t * exp(distance * distance * spread<V, -0.5>);
        return where(x < 0, tail, 1 - tail);
    }
};

} // namespace detail

inline constexpr detail::function<detail::normal_density_formula> normal_density{};
inline constexpr detail::function<detail::normal_cdf_formula> normal_cdf{};

} // namespace ctnn::math::inline CTNN_TARGET
