// Turns a float network and what was seen of it into an int8 network, from the input on, one layer at a time.
// Technique: each step returns the encoding of its output, which the steps that read it then build into their
// constants.
#pragma once

#include <ctnn/math/range.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/observations.hpp>

#include <cstddef>

namespace ctnn::detail::int8 {

template <class Net>
class conversion {
    using T = typename Net::value_type;
    using graph = typename Net::graph;
    using channels = input_channels<graph>;

public:
    int8_network<Net> result{};

    /// Without `given`, the inputs' encodings follow from what was seen.
    constexpr conversion(const Net& net, const observations<graph>& seen, const int8_encoding* given)
        : tables_(net), seen_(seen) {
        choose_input_encodings(given);
        convert_layers(static_cast<typename graph::nodes*>(nullptr));
        result.output_scale_ = math::nearest_to<T>(encodings_[graph::depth].scale);
        result.output_zero_ = encodings_[graph::depth].zero;
    }

private:
    constexpr void choose_input_encodings(const int8_encoding* given) {
        math::range ranges[channels::count];
        for (std::size_t c = 0; c < channels::count; ++c) {
            ranges[c] = seen_.input.at(c * channels::stride);
        }
        for (std::size_t i = 0; i < Net::input_size; ++i) {
            math::range& range = ranges[i / channels::stride % channels::count];
            range = {math::smaller(range.lower, seen_.input.at(i).lower),
                     math::larger(range.upper, seen_.input.at(i).upper)};
        }
        // These first layers never pad, so inputs that lie far from zero need not spend bytes on reaching it.
        constexpr bool needs_zero = !scales_its_input<graph> && !dense_alone_reads<graph, 1>;
        for (std::size_t c = 0; c < channels::count; ++c) {
            result.encoders_[c] =
                encoder<T>::of(given ? *given : spanning(needs_zero ? with_zero(ranges[c]) : ranges[c]));
        }
        encodings_[0] = result.input_encoding(0);
    }

    template <class... Nodes>
    constexpr void convert_layers(hana::basic_tuple<Nodes...>* /*nodes*/) {
        static_cast<void>(meta::in_turn{(convert_layer<Nodes>(typename Nodes::sources{}), 0)...});
    }

    template <class Node, class... Source>
    constexpr void convert_layer(tensor_list<Source...> /*sources*/) {
        if constexpr (Node::index > 1 || !folds_its_scaling<graph>) {
            encodings_[Node::index] = result.integers.template step<Node>().convert(
                table_in<Node>(tables_), seen_.template of<Node>(), source<Source::index>()...);
        }
    }

    template <std::size_t Tensor>
    [[nodiscard]] constexpr auto source() const {
        if constexpr (Tensor == 0 && channels::count > 1) {
            return [this](std::size_t index) { return meaning::of(result.input_encoding(index)); };
        } else if constexpr (Tensor == 1 && folds_its_scaling<graph>) {
            using scaling = typename graph::template node<1>;
            return scaled_source<typename scaling::layer, typename scaling::table, decltype(source<0>())>{
                table_in<scaling>(tables_), source<0>()};
        } else {
            return uniform_source{encodings_[Tensor]};
        }
    }

    const typename Net::tables& tables_;
    const observations<graph>& seen_;
    int8_encoding encodings_[graph::depth + 1];
};

} // namespace ctnn::detail::int8
