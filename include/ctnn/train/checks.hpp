// Whether a network, its samples and a loss belong together.
// Technique: complaints are constants that `|` joins, and the first one wins, so one `static_assert` makes many checks.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/train/standard_loss.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

template <class Net>
using sample_for = sample<Net::input_size, Net::output_size, typename Net::value_type>;

/// One sample, or a data set.
template <class Rows>
constexpr auto as_span(const Rows& rows) {
    if constexpr (concepts::sample<Rows>) {
        return std::span<const Rows>(&rows, 1);
    } else {
        return std::span<const sample_of<Rows>>(std::data(rows), std::size(rows));
    }
}

template <class Net, class Rows>
inline constexpr meta::sentence data_complaint = [] {
    using given = typename decltype(as_span(std::declval<const Rows&>()))::value_type;
    meta::sentence complaint =
        input_complaint<Net, given> | meta::require(given::target_size == Net::output_size, "the samples have ",
                                                    meta::counted{given::target_size, "target"},
                                                    " but the network has ", meta::counted{Net::output_size, "output"});
    if constexpr (concepts::data<Rows>) {
        complaint = complaint | meta::require(row_count<Rows> != 0, "the data set has 0 samples, but needs at least 1");
    }
    return complaint;
}();

template <class Net, class Loss>
inline constexpr meta::sentence loss_complaint = [] {
    meta::sentence complaint =
        meta::require(!(requires { requires Loss::takes_logits; } && Net::gives_probabilities),
                      "this loss takes logits, but the network ends with a sigmoid or a softmax: remove that") |
        meta::require(!(requires { requires Loss::takes_logits; } && scales_targets<Net>),
                      "this loss is for classes, but the network scales its targets: drop standardized_targets");
    if constexpr (requires { Loss::fewest_outputs; }) {
        complaint = complaint | meta::require(Net::output_size >= Loss::fewest_outputs, "this loss needs at least ",
                                              Loss::fewest_outputs, " outputs but the network has ", Net::output_size,
                                              ": use binary_cross_entropy");
    }
    return complaint;
}();

template <class Net, class Rows, class Loss>
inline constexpr meta::sentence learning_complaint = data_complaint<Net, Rows> | loss_complaint<Net, Loss>;

/// The rows as the network's samples. After a mistake there are none, so that no second error buries the first.
template <class Net, class Rows>
constexpr std::span<const sample_for<Net>> samples_for(const Rows& rows) {
    if constexpr (data_complaint<Net, Rows>.empty()) {
        return as_span(rows);
    } else {
        return {};
    }
}

} // namespace ctnn::detail::inline CTNN_TARGET
