// The loop over a tuple of types, for the walks whose time counts: a call of a network, and a step of training.
// The others use `hana::for_each`, which costs the evaluator several calls for each element.
// Technique: braces evaluate left to right and take any number of elements, where Clang stops a fold expression at 256.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <boost/hana/basic_tuple.hpp>

namespace ctnn::meta::inline CTNN_TARGET {

/// `walk<Step, Tuple>::run(arguments...)` calls `Step<Element>::run(arguments...)` for each element in turn.
template <template <class> class Step, class Tuple>
struct walk;

template <template <class> class Step, class... Element>
struct walk<Step, boost::hana::basic_tuple<Element...>> {
    [[gnu::always_inline]] static constexpr void run([[maybe_unused]] auto&... arguments) {
        using in_order = const int[];
        static_cast<void>(in_order{0, (Step<Element>::run(arguments...), 0)...});
    }
};

} // namespace ctnn::meta::inline CTNN_TARGET
