// A tuple for inner loops: a class inherits one `slot` for each element, and a cast to that base reaches the element.
// Technique: a cast is free in the evaluator, where `get<I>` or `at_c<I>` is several calls.
#pragma once

#include <ctnn/meta/supported.hpp>

#include <cstddef>

namespace ctnn::meta::inline CTNN_TARGET {

template <std::size_t Index, class Value>
struct slot {
    Value value;
};

template <class... Slots>
struct slots : Slots... {};

} // namespace ctnn::meta::inline CTNN_TARGET
