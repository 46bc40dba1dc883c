// The terms of a softmax, shared by the layers and the loss.
// Technique: the largest logit is taken from all of them first, so that no power overflows and the total is at least 1.
#pragma once

#include <ctnn/math/exponential.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/map.hpp>
#include <ctnn/math/matrix.hpp>
#include <ctnn/math/values.hpp>

#include <cstddef>

namespace ctnn::math::inline CTNN_TARGET {

namespace detail {

/// What all the numbers of one softmax share.
template <class T>
struct softmax_shift {
    T largest;
    T total;

    /// Leaves each logit's power in `powers`.
    template <class Logits>
    constexpr softmax_shift(auto& powers, const Logits& logits)
        : largest(logits.at[index_of_largest(logits.at, Logits::count)]), total() {
        map(powers, [top = largest](const auto& z) CTNN_DETAIL_FLATTEN { return exp(z - top); }, logits);
        total = sum(powers);
    }

    /// A formula of the power.
    [[nodiscard]] constexpr auto probability() const {
        return [whole = total](const auto& power) { return power / whole; };
    }

    /// A formula of the logit.
    [[nodiscard]] constexpr auto logarithm() const {
        return [top = largest, log_total = log(total)](const auto& z) { return z - top - log_total; };
    }
};

template <class Powers, class Logits>
softmax_shift(Powers&, const Logits&) -> softmax_shift<typename Logits::value_type>;

} // namespace detail

template <scalar T, std::size_t Count>
class softmax_terms {
public:
    values<T, Count> powers;
    T total;

    constexpr explicit softmax_terms(const values<T, Count>& logits)
        : powers(), total(), logits_(logits), shift_(powers, logits) {
        total = shift_.total;
    }

    [[nodiscard]] constexpr values<T, Count> probabilities() const { return mapped(shift_.probability(), powers); }
    [[nodiscard]] constexpr values<T, Count> logarithms() const { return mapped(shift_.logarithm(), logits_); }

private:
    values<T, Count> logits_;
    detail::softmax_shift<T> shift_;
};

} // namespace ctnn::math::inline CTNN_TARGET
