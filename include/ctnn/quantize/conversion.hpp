// Turns a float network and what was seen of it into an int8 network, from the input on, one layer at a time.
// Technique: each layer chooses the encodings of its output, which the layers that read it then build into their
// constants.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/boxed.hpp>
#include <ctnn/quantize/encoding_plan.hpp>
#include <ctnn/quantize/float_weights.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/observations.hpp>

#include <boost/hana/for_each.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <class Net>
class conversion {
    using T = typename Net::value_type;
    using graph = typename Net::graph;
    static constexpr auto& plan = encoding_plan_of<graph>;
    static constexpr channels input_channels = plan.layouts[0];

public:
    constexpr conversion(int8_network<Net>* result, const Net& net, const observations<graph>& seen)
        : result_(*result), tables_(net), seen_(seen) {}

    /// `given` is the inputs' encoding, unless its scale is 0. False if a number that was seen can have no encoding.
    constexpr bool run(const int8_encoding& given, bool classifies) {
        usable_ = choose_input_encodings(given);
        result_.codec_.outputs_share = usable_ && (classifies || outputs_may_share());
        hana::for_each(typename graph::nodes{}, [this]<class Node>(Node /*node*/) {
            this->template convert_layer<Node>(typename Node::sources{});
        });
        const encoded_tensor output = tensor(graph::depth);
        for (std::size_t c = 0; c < plan.layouts[graph::depth].count; ++c) {
            const int8_encoding& encoding = output.encodings[c % output.layout.count];
            result_.codec_.output_scales[c] = math::nearest_to<T>(encoding.scale);
            result_.codec_.output_zeros[c] = encoding.zero;
        }
        return usable_;
    }

private:
    constexpr bool choose_input_encodings(const int8_encoding& given) {
        const math::range all = seen_.input.over();
        if (!all.is_bounded()) {
            return false;
        }
        const bool share = given.scale != 0 || (has_encoding(all) && inputs_may_share(all));
        result_.codec_.inputs_share = share;
        for (std::size_t c = 0; c < input_channels.count; ++c) {
            if (share && c > 0) {
                result_.codec_.encoders[c] = result_.codec_.encoders[0];
                encodings_[c] = encodings_[0];
                continue;
            }
            const math::range range = share ? all : seen_.input.over(input_channels, c);
            // A constant goes into the biases, where its size does not matter.
            is_constant_[c] = !share && input_channels.count > 1 && range.lower == range.upper;
            if (!is_constant_[c] && !has_encoding(range)) {
                return false;
            }
            const int8_encoding chosen =
                given.scale != 0 ? given : spanning(plan.holds_zero[0] ? with_zero(range) : range);
            result_.codec_.encoders[c] = encoder_to<T>(chosen);
            encodings_[c] = int8::encoding_of(result_.codec_.encoders[c]);
        }
        return true;
    }

    /// One encoding is faster to apply, and leaves room for a pixel that the rows never lit fully.
    [[nodiscard]] constexpr bool inputs_may_share(const math::range& all) const {
        if constexpr (input_channels.count == 1 || !reads_a_signal<graph>) {
            return input_channels.count == 1;
        } else {
            bool may = all.width() > 0;
            hana::for_each(typename graph::nodes{},
                           [&]<class Node>(Node /*node*/) { may = may && bears_shared_inputs<Node>(all.width()); });
            return may;
        }
    }

    /// Whether the shared scale makes no neuron's rounding noise more than about three times as large.
    template <class Node>
    [[nodiscard]] constexpr bool bears_shared_inputs(double shared_width) const {
        if constexpr (weighs_whole_rows<Node> && Node::reads.front() == 0) {
            constexpr double most_variance_ratio = 8;
            const meta::boxed<float_weights<Node>> weights(detail::table_in<Node>(tables_));
            meta::boxed<meta::zeroed<typename Node::result::values>> room;
            typename Node::result::values& excess = room.value;
            for (std::size_t i = 0; i < Net::input_size; ++i) {
                const double share = seen_.input.at(i).width() / shared_width;
                const auto factor = static_cast<T>(1 - math::times(most_variance_ratio, share * share));
                math::map(
                    excess, [factor](const auto& sum, const auto& weight) { return sum + weight * weight * factor; },
                    excess, weights.value.table.at[i]);
            }
            return excess.at[math::index_of_largest(excess.at)] <= 0;
        } else {
            return Node::reads.front() != 0 && Node::reads.back() != 0;
        }
    }

    /// Where no label tells, outputs that vie to be the largest may be a classifier's. They share an encoding as long
    /// as each keeps some 20 levels. Other outputs share one only if each keeps half of its levels.
    [[nodiscard]] constexpr bool outputs_may_share() const {
        constexpr channels layout = plan.layouts[graph::depth];
        const auto& outputs = seen_.template outputs_of<typename graph::last>();
        const math::range all = outputs.over();
        if (layout.count == 1 || !has_encoding(all)) {
            return true;
        }
        double highest_floor = all.lower;
        for (std::size_t i = 0; i < Net::output_size; ++i) {
            highest_floor = math::larger(highest_floor, outputs.at(i).lower);
        }
        std::size_t rivals = 0;
        double narrowest = all.width();
        for (std::size_t c = 0; c < layout.count; ++c) {
            const math::range range = outputs.over(layout, c);
            rivals += range.upper >= highest_floor ? 1 : 0;
            const double needed = range.width() > 0 ? range.width() : range.magnitude();
            narrowest = needed > 0 ? math::smaller(narrowest, needed) : narrowest;
        }
        return all.width() <= narrowest * (rivals > 1 ? 12 : 2);
    }

    template <class Node, class... Source>
    constexpr void convert_layer(tensor_list<Source...> /*sources*/) {
        const layer_output output{tensor(Node::index), channels_seen_, plan.holds_zero[Node::index]};
        for (std::size_t c = 0; usable_ && c < output.layout.count; ++c) {
            channels_seen_[c] = seen_.template of<Node>(output.layout, c);
            usable_ = has_encoding(channels_seen_[c].sums) && has_encoding(channels_seen_[c].outputs);
            if constexpr (plan.rectified[Node::index]) {
                math::range& outputs = channels_seen_[c].outputs;
                outputs = {math::larger(outputs.lower, 0), math::larger(outputs.upper, 0)};
            }
        }
        if constexpr (Node::index > folded_layers<graph>) {
            if (usable_) {
                const meta::boxed<float_weights<Node>> weights(detail::table_in<Node>(tables_));
                result_.integers.template layer<Node>().convert(output, weights.value.table,
                                                                source<Source::index>()...);
            }
        }
    }

    [[nodiscard]] constexpr encoded_tensor tensor(std::size_t index) {
        const bool shares = index > 0 && result_.codec_.outputs_share && !plan.before_scaling[index];
        return {encodings_ + plan.first_channel[index], shares ? channels{} : plan.layouts[index]};
    }

    /// The input, some of whose channels may never have varied.
    struct input_source : encoded_tensor {
        const conversion& owner;

        constexpr meaning operator()(std::size_t index) const {
            return owner.is_constant_[layout.of(index)] ? meaning{0, 0, owner.seen_.input.at(index).lower}
                                                        : meaning::of(encoding_of(index));
        }
    };

    /// The output of a folded scaling: the bytes of its source, which now stand for other numbers.
    template <class Node, class Source>
    struct folded_source {
        meta::boxed<float_weights<Node>> weights;
        Source source;

        constexpr meaning operator()(std::size_t index) const {
            return scaled(source(index), weights.value.table,
                          index / Node::layer::form.stride % Node::layer::form.length);
        }
    };

    template <std::size_t Tensor>
    [[nodiscard]] constexpr auto source() {
        if constexpr (Tensor == 0) {
            return input_source{tensor(0), *this};
        } else if constexpr (Tensor <= folded_layers<graph>) {
            using node = typename graph::template node<Tensor>;
            return folded_source<node, decltype(source<Tensor - 1>())>{
                meta::boxed<float_weights<node>>(detail::table_in<node>(tables_)), source<Tensor - 1>()};
        } else {
            return tensor(Tensor);
        }
    }

    int8_network<Net>& result_;
    const typename Net::tables& tables_;
    const observations<graph>& seen_;
    int8_encoding encodings_[plan.first_channel[graph::depth + 1]];
    observed channels_seen_[plan.most_channels]{}; ///< Of the layer at hand.
    bool is_constant_[input_channels.count]{};
    bool usable_ = false;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
