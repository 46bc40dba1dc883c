// A layer whose output depends on its parameters alone, in integers.
// Technique: the float layer is run once, and its output is stored as bytes.
#pragma once

#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Node, class... Source>
class integer_constant : public integer_layer_defaults {
    static constexpr std::size_t size = Node::result::size;

    template <class Tensor>
    using zeros = meta::boxed<const meta::zeroed<typename Tensor::values>>;

public:
    /// It reads nothing, and so asks nothing of its source.
    static constexpr auto takes = source_encodings::per_number;

    constexpr void convert(const layer_output& output, const auto& table, const auto&... /*source*/) {
        meta::boxed<typename Node::result::values> y;
        Node::layer::forward(table, y.value, static_cast<const typename Source::values&>(zeros<Source>().value)...);
        const int8_encoding& encoding = output.span(0);
        for (std::size_t i = 0; i < size; ++i) {
            bytes_[i] = encoded(y.value.at[i], encoding);
        }
    }

    static constexpr void for_each_field(auto& self, auto& field) { field(self.bytes_); }

    constexpr void forward(byte* y, const auto*... /*x*/) const {
        for (std::size_t i = 0; i < size; ++i) {
            y[i] = bytes_[i];
        }
    }

    friend constexpr bool operator==(const integer_constant&, const integer_constant&) = default;

private:
    byte bytes_[size]{};
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
