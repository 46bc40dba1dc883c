// A network as a table of text: its layers, and what each costs.
// Technique: the cells are written first and measured after, so every column is as wide as it needs to be.
#pragma once

#include <ctnn/io/outline.hpp>
#include <ctnn/io/readable.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/quantize/int8_network.hpp>

#include <boost/hana/for_each.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace ctnn {
namespace io::inline CTNN_TARGET {

using summary_row = std::array<std::string, 7>;

inline std::string aligned(const std::vector<summary_row>& rows) {
    std::array<std::size_t, std::tuple_size_v<summary_row>> widths{};
    for (const summary_row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = (std::max)(widths[i], columns_of(row[i]));
        }
    }
    std::string text;
    for (const summary_row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - columns_of(row[i]), ' ');
            const bool holds_words = i >= 1 && i <= 3;
            text += holds_words ? row[i] + padding : padding + row[i];
            text += "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

/// `bytes` has a number for each of `layers`.
template <concepts::model Net>
std::string summary_table(const network_outline& layers, const std::vector<std::size_t>& bytes) {
    std::vector<summary_row> rows{{"", "layer", "reads", "output", "parameters", "bytes", "multiply-adds"}};
    std::size_t parameters = 0;
    std::size_t other_bytes = Net::weight_bytes;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const layer_outline& layer = layers[i];
        std::string sources;
        for (const std::size_t source : layer.reads) {
            sources.append(sources.empty() ? "" : ",").append(std::to_string(source));
        }
        rows.push_back({std::to_string(i), layer.title, sources, layer.shape, with_commas(layer.parameters),
                        with_commas(bytes[i]), with_commas(layer.multiply_adds)});
        parameters += layer.parameters;
        other_bytes -= bytes[i];
    }
    if (other_bytes != 0) {
        rows.push_back({"", "encodings", "", "", "", with_commas(other_bytes), ""});
    }
    rows.push_back({"", "total", "", "", with_commas(parameters), with_commas(Net::weight_bytes),
                    with_commas(Net::multiply_adds)});
    return aligned(rows) + "A call needs at most " + with_commas(Net::working_bytes) +
           " bytes of stack on a microcontroller.\n";
}

/// An empty class has a size of 1, though it holds nothing.
template <class Step>
inline constexpr std::size_t bytes_in = std::is_empty_v<Step> ? 0 : sizeof(Step);

} // namespace io::inline CTNN_TARGET

/// A line for each layer, with its shape, parameters, bytes and multiply-adds, and then their totals.
template <concepts::network Net>
CTNN_PER_TARGET [[nodiscard]] std::string summary(const Net& /*net*/) {
    const io::network_outline layers = io::outline_of<Net>();
    std::vector<std::size_t> bytes(layers.size());
    std::ranges::transform(layers, bytes.begin(), [](const io::layer_outline& layer) {
        return layer.parameters * sizeof(typename Net::value_type);
    });
    return io::summary_table<Net>(layers, bytes);
}

/// The parameters are those of the original, and the bytes and multiply-adds those of each layer in integers.
template <concepts::network Net, int8_origin Origin>
CTNN_PER_TARGET [[nodiscard]] std::string summary(const int8_network<Net, Origin>& /*net*/) {
    using integers = decltype(int8_network<Net, Origin>::integers);
    io::network_outline layers = io::outline_of<Net>();
    std::vector<std::size_t> bytes(layers.size());
    boost::hana::for_each(typename Net::graph::nodes{}, [&]<class Node>(Node /*node*/) {
        using layer = std::remove_cvref_t<decltype(std::declval<integers&>().template layer<Node>())>;
        layers[Node::index].multiply_adds = detail::int8::multiply_adds_in<typename Net::graph, Node>;
        bytes[Node::index] = io::bytes_in<layer>;
    });
    return io::summary_table<int8_network<Net, Origin>>(layers, bytes);
}

} // namespace ctnn
