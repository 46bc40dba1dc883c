// An heir of `dense` that replaces `forward`, and must never be taken for its parent.
#pragma once

#include <ctnn/ctnn.hpp>

struct doubled : ctnn::dense<2> {
    template <class T, ctnn::tensor_shape In>
    struct on : ctnn::dense<2>::on<T, In> {
        static constexpr void forward(const auto& table, auto& y, const auto& x) {
            ctnn::dense<2>::on<T, In>::forward(table, y, x);
            ctnn::math::map(y, ctnn::math::plus, y, y);
        }
    };
};
