// Turns a float network and what was seen of it into an int8 network, from the input on, one layer at a time.
// Technique: each step chooses the encodings of its output, which the steps that read it then build into their
// constants.
#pragma once

#include <ctnn/math/map.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/quantize/encoding_plan.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/observations.hpp>

#include <cstddef>

namespace ctnn::detail::int8 {

template <class Net>
class conversion {
    using T = typename Net::value_type;
    using graph = typename Net::graph;
    static constexpr auto& plan = encoding_plan_of<graph>;
    static constexpr channels input_channels = plan.layouts[0];

public:
    constexpr conversion(int8_network<Net>& result, const Net& net, const observations<graph>& seen)
        : result_(result), tables_(net), seen_(seen) {}

    /// `given` is the inputs' encoding, unless its scale is 0. False if a number that was seen can have no encoding.
    constexpr bool run(const int8_encoding& given, bool classifies) {
        usable_ = choose_input_encodings(given);
        result_.codec_.outputs_share = usable_ && (classifies || outputs_may_share());
        convert_layers(static_cast<typename graph::nodes*>(nullptr));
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
            result_.codec_.encoders[c] = encoder<T>::of(chosen);
            encodings_[c] = result_.codec_.encoders[c].encoding();
        }
        return true;
    }

    /// One encoding is faster to apply, and leaves room for a pixel that the rows never lit fully.
    [[nodiscard]] constexpr bool inputs_may_share(const math::range& all) const {
        if constexpr (input_channels.count == 1 || !reads_a_signal<graph>) {
            return input_channels.count == 1;
        } else {
            return all.width() > 0 && [&]<class... Nodes>(hana::basic_tuple<Nodes...>* /*nodes*/) {
                return added_up({(bears_shared_inputs<Nodes>(all.width()) ? 0 : 1)...}) == 0;
            }(static_cast<typename graph::nodes*>(nullptr));
        }
    }

    /// Whether steps of the shared size make no neuron's rounding noise more than about three times as large.
    template <class Node>
    [[nodiscard]] constexpr bool bears_shared_inputs(double shared_width) const {
        constexpr double most_variance_ratio = 8;
        const auto variance_ratio_is_low = [&]<class Table>(const Table& table) {
            typename Table::row excess{};
            for (std::size_t i = 0; i < Net::input_size; ++i) {
                const double share = seen_.input.at(i).width() / shared_width;
                const auto factor = static_cast<T>(1 - math::times(most_variance_ratio, share * share));
                math::map(
                    excess, [factor](const auto& sum, const auto& weight) { return sum + weight * weight * factor; },
                    excess, table.at[i]);
            }
            return excess.at[math::index_of_largest(excess.at)] <= 0;
        };
        if constexpr (Node::reads.front() != 0 && Node::reads.back() != 0) {
            return true;
        } else if constexpr (is_sparse<typename Node::layer>) {
            return with_large_object([&] { return Node::layer::dense_table(table_in<Node>(tables_)); },
                                     variance_ratio_is_low);
        } else if constexpr (is_dense<typename Node::layer>) {
            return variance_ratio_is_low(table_in<Node>(tables_));
        } else {
            return false;
        }
    }

    /// Where no label tells, outputs that vie to be the largest may be a classifier's. They share an encoding as long
    /// as each keeps some 20 steps. Other outputs share one only if each keeps half of its steps.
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

    template <class... Nodes>
    constexpr void convert_layers(hana::basic_tuple<Nodes...>* /*nodes*/) {
        static_cast<void>(meta::in_turn{(convert_layer<Nodes>(typename Nodes::sources{}), 0)...});
    }

    template <class Node, class... Source>
    constexpr void convert_layer(tensor_list<Source...> /*sources*/) {
        const step_output output{tensor(Node::index), channels_seen_, plan.holds_zero[Node::index]};
        for (std::size_t c = 0; usable_ && c < output.layout.count; ++c) {
            channels_seen_[c] = seen_.template of<Node>(output.layout, c);
            usable_ = has_encoding(channels_seen_[c].sums) && has_encoding(channels_seen_[c].outputs);
        }
        if constexpr (Node::index > 1 || !folds_its_scaling<graph>) {
            if (usable_) {
                result_.integers.template step<Node>().convert(output, table_in<Node>(tables_),
                                                               source<Source::index>()...);
            }
        }
    }

    [[nodiscard]] constexpr encoded_tensor tensor(std::size_t index) {
        const bool shares = index > 0 && result_.codec_.outputs_share;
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

    template <std::size_t Tensor>
    [[nodiscard]] constexpr auto source() {
        if constexpr (Tensor == 0) {
            return input_source{tensor(0), *this};
        } else if constexpr (Tensor == 1 && folds_its_scaling<graph>) {
            using scaling = typename graph::template node<1>;
            return scaled_source<typename scaling::layer, typename scaling::table, input_source>{
                table_in<scaling>(tables_), source<0>()};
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

} // namespace ctnn::detail::int8
