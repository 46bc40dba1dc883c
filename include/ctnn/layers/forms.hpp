// The operations that a layer can say it is, as `static constexpr forms::scaling form{...}`. The quantiser has an
// integer version of each, and `simplified` merges some into their neighbours.
// Technique: a form is a small struct, so its type says which operation it is, and its value holds the sizes.
#pragma once

#include <ctnn/layers/shape.hpp>
#include <ctnn/layers/window.hpp>

#include <cstddef>

namespace ctnn::forms {

/// None of those below.
struct other {};

/// Outside training, y is x.
struct identity {};

/// y is x in another shape.
struct reshape {};

/// y depends on the parameters alone.
struct constant {};

/// The layer's `activation` on each number, and nothing else.
struct activation {};

/// A factor and a shift for each of `length` channels that lie `stride` apart. `factors_and_shifts(table)` gives them
/// as the two rows of a table.
struct scaling {
    std::size_t length, stride;

    friend constexpr bool operator==(const scaling&, const scaling&) = default;
};

/// a + `right_weight` b, where the shapes broadcast.
struct sum {
    double right_weight;
};

/// a b, where the shapes broadcast.
struct product {};

/// The output (i, j, ...) is the input number `first + i stride[0] + j stride[1] + ...`.
struct strided {
    std::ptrdiff_t first;
    std::ptrdiff_t stride[tensor_shape::max_rank];
};

/// x begins `before` places along `axis`, and the rest of y is `value`.
struct padding {
    int axis;
    std::size_t before;
    double value;
};

/// The tensors that it reads, end to end along `axis`.
struct joining {
    int axis;
};

/// The mean of each line of `length` numbers that lie `stride` apart.
struct mean {
    std::size_t length, stride;
};

/// The largest of each such line.
struct maximum {
    std::size_t length, stride;
};

/// A softmax over each such line.
struct softmax {
    std::size_t length, stride;
};

/// What `dense` computes from the table `dense_table(table)`.
struct sparse_matrix {};

/// What `conv` computes, from a table like its own.
struct convolution {
    tensor_shape input;
    sliding window;
    std::size_t groups;
};

struct max_pooling {
    tensor_shape input;
    sliding window;
};

struct average_pooling {
    tensor_shape input;
    sliding window;
    bool counts_padding;
};

} // namespace ctnn::forms
