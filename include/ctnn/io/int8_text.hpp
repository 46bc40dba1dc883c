// The lists of numbers that a header holds for an int8 network. This is stored int8 format 1.
// Technique: it visits the same `for_each_field` as the reader in quantize/stored.hpp, so the two cannot disagree.
#pragma once

#include <ctnn/io/cpp_text.hpp>
#include <ctnn/quantize/int8_network.hpp>

#include <boost/hana/for_each.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace ctnn::io::inline CTNN_TARGET {

/// Each field begins a line, and so does each input's row of weights.
class field_writer {
public:
    static constexpr bool reads = false;

    template <class Part>
    static std::string list_for(const Part& part) {
        field_writer writer;
        Part::for_each_field(part, writer);
        return '{' + writer.text_ + '}';
    }

    template <class Field>
    void operator()(const Field& field, double /*least*/ = 0, double /*most*/ = 0) {
        if constexpr (std::is_array_v<Field>) {
            line(std::extent_v<Field>, [&](std::size_t i) { return field[i]; });
        } else {
            line(1, [&](std::size_t /*i*/) { return field; });
        }
    }

    template <class Weights>
    void weights(const Weights& store) {
        for (std::size_t input = 0; input < Weights::inputs; ++input) {
            line(Weights::neurons, [&](std::size_t neuron) { return store.weight(neuron, input); });
        }
    }

private:
    void line(std::size_t count, const auto& number) {
        constexpr std::size_t width = 100;
        std::size_t start = text_.size();
        for (std::size_t i = 0; i < count; ++i) {
            const bool breaks = i == 0 || text_.size() - start > width;
            start = breaks ? text_.size() : start;
            text_ += text_.empty() ? "" : (breaks ? ",\n      " : ", ");
            if constexpr (std::is_floating_point_v<decltype(number(i))>) {
                text_ += number_literal(number(i));
            } else {
                text_ += std::to_string(number(i));
            }
        }
    }

    std::string text_;
};

/// The arguments of the network's constructor.
template <class Net, int8_origin Origin>
std::string int8_arguments(const int8_network<Net, Origin>& net) {
    std::string text = "    ctnn::stored_int8{},\n    // The encodings of the input and the output\n     " +
                       field_writer::list_for(net.ends()) + ",\n    {\n";
    boost::hana::for_each(typename Net::graph::nodes{}, [&]<class Node>(Node /*node*/) {
        text += "     // Layer " + std::to_string(Node::index) + "\n     " +
                field_writer::list_for(net.integers.template layer<Node>()) + ",\n";
    });
    return text + "    },\n";
}

inline std::string origin_argument(const int8_origin& origin) {
    if (origin.inputs == 0) {
        return "";
    }
    return ",\n    ctnn::int8_origin{.inputs = " + std::to_string(origin.inputs) +
           ", .outputs = " + std::to_string(origin.outputs) +
           (origin.dense_per_tensor ? ", .dense_per_tensor = true" : "") +
           (origin.large_ratios ? ", .large_ratios = true}" : "}");
}

} // namespace ctnn::io::inline CTNN_TARGET
