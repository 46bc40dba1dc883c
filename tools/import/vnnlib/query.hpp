// What a VNN-LIB file asserts: the unsafe set, as linear comparisons joined by "and" and "or".
#pragma once

#include "element_type.hpp"
#include "linear_sum.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace ctnn::importer::vnnlib {

struct formula {
    enum class form : std::uint8_t { all, any, positive, not_negative };

    form kind;
    std::vector<formula> parts; // Of `all` and `any`.
    linear_sum sum;             // Of the others.

    [[nodiscard]] bool compares() const { return kind >= form::positive; }
};

struct query {
    std::size_t inputs = 0;
    std::vector<element_type> input_types; // one for each input
    formula unsafe{formula::form::all, {}, {}};
};

inline constexpr std::size_t most_inputs = 65536;

// Reads version 1, with X_0 and Y_0, and version 2, with one network and its tensors.
query read_query(std::string_view text);

} // namespace ctnn::importer::vnnlib
