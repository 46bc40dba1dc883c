// A walk over some of a data set's rows, spread over all of it.
// Technique: stratified sampling. It takes one row at random from each stretch, since a fixed stride may meet only
// some of the classes.
#pragma once

#include <ctnn/math/random.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

class spread_rows {
public:
    /// At most `wanted` of `rows` rows.
    constexpr spread_rows(std::size_t rows, std::size_t wanted) : end_(rows), left_(wanted < rows ? wanted : rows) {}

    [[nodiscard]] constexpr std::size_t left() const { return left_; }

    /// The number of the next row.
    constexpr std::size_t next() {
        const std::size_t stretch = (end_ - start_) / left_--;
        start_ += stretch;
        return start_ - 1 - (stretch == 1 ? 0 : random_.below(stretch));
    }

private:
    std::size_t start_ = 0;
    std::size_t end_;
    std::size_t left_;
    math::random_numbers random_{1};
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
