// Writes a network as a header that gives the same type and the same bits.
// Technique: the type is spelt from its own template arguments and the weights are literals, so the compiler is the
// only reader that the file needs.
#pragma once

#include <ctnn/io/cpp_text.hpp>
#include <ctnn/io/int8_text.hpp>
#include <ctnn/io/replace_file.hpp>
#include <ctnn/io/spelling.hpp>
#include <ctnn/io/table_text.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/network/network.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn {
namespace io::inline CTNN_TARGET {

/// Whether ctnn.hpp is enough for a type. Otherwise it needs imported.hpp, which takes more words from those who write
/// `using namespace ctnn`.
inline bool needs_only_the_core(std::string_view type) {
    constexpr std::string_view core =
        " add add_constant average_pool basic_network clip constant conv dense divide divide_constant dropout"
        " elementwise elu flatten from frozen gelu gelu_tanh global_average_pool global_max_pool gru input"
        " input_scaling join join_along kept_blocks layer_norm leaky_relu linear log_softmax log_softmax_along lstm"
        " lstm_with_cells max_pool multiply multiply_constant named output_scaling pad pick prelu relu reshape "
        "reversed rnn"
        " scale_shift shared_prelu sigmoid silu slice sliding softmax softmax_along softplus sparse starting_from"
        " subtract subtract_constant tanh_ tied to_end transpose ";
    constexpr std::string_view scope = "ctnn::";
    for (std::size_t at = type.find(scope); at != std::string_view::npos; at = type.find(scope)) {
        type.remove_prefix(at + scope.size());
        if (core.find(' ' + std::string(type.substr(0, type.find_first_of("<{,>"))) + ' ') == std::string_view::npos) {
            return false;
        }
    }
    return true;
}

} // namespace io::inline CTNN_TARGET

/// True if the header was written, and otherwise `error` says why not.
struct write_result {
    std::string error;
    explicit operator bool() const { return error.empty(); }
};

namespace io::inline CTNN_TARGET {

template <math::scalar T, class... Layers>
std::string type_text(const basic_network<T, Layers...>* /*net*/) {
    std::string type = "ctnn::basic_network<\n    " + spelling<T>::text();
    for (const std::string& layer : {spelling<Layers>::text()...}) {
        type += ",\n    " + layer;
    }
    return type + '>';
}

/// `network` is the part of `type` that names the layers.
inline write_result write_object(const std::filesystem::path& path, std::string_view name, std::string_view comment,
                                 const std::string& network, const std::string& type, const std::string& arguments) {
    if (!is_identifier(name) || is_reserved(name)) {
        return {string_literal(name) + " cannot be the name of a C++ object"};
    }
    for (const std::string_view scope : anonymous_scopes) {
        if (const std::size_t at = network.find(scope); at != std::string::npos) {
            const std::size_t first = network.find_first_not_of(' ', network.rfind('\n', at) + 1);
            const std::size_t end = (std::min)(network.find('\n', at), network.size()) - 1;
            return {"a header cannot name " + network.substr(first, end - first) + ": move it to a named namespace"};
        }
    }
    const std::error_code failure =
        replace_file(path, "// " + std::string(comment) + "\n#pragma once\n\n#include <ctnn/" +
                               (needs_only_the_core(network) ? "ctnn" : "imported") + ".hpp>\n\ninline constexpr " +
                               type + '\n' + std::string(name) + "{\n" + arguments + "};\n");
    return {failure ? cannot_write(path, failure.message()) : ""};
}

} // namespace io::inline CTNN_TARGET

/// Defines `inline constexpr ... name` in the file at `path`. After a failure, a file that was there is as it was.
template <math::scalar T, class... Layers>
CTNN_PER_TARGET [[nodiscard]] write_result write_header(const std::filesystem::path& path, std::string_view name,
                                                        const basic_network<T, Layers...>& net) {
    std::string tables = "    ctnn::stored_tables{},\n";
    std::string error;
    const auto append = [&]<class Node, class Table>(Node /*node*/, const Table& table) {
        std::vector<T> numbers;
        for (const auto& row : table.at) {
            numbers.insert(numbers.end(), std::begin(row.at), std::end(row.at));
        }
        if (!std::ranges::all_of(numbers, math::is_finite<T>)) {
            error = "layer " + std::to_string(Node::index) + " has a parameter that is not finite";
        }
        tables += "    // Layer " + std::to_string(Node::index) + '\n';
        io::append_table<T>(tables, numbers, Table::columns);
    };
    net.for_each_table(append, net);
    if (!error.empty()) {
        return {error};
    }
    const std::string type = io::type_text(&net);
    return io::write_object(
        path, name, "A network written by ctnn. Each table has a line for each input of its layer, then the biases.",
        type, type, tables);
}

template <concepts::network Net, int8_origin Origin>
CTNN_PER_TARGET [[nodiscard]] write_result write_header(const std::filesystem::path& path, std::string_view name,
                                                        const int8_network<Net, Origin>& net) {
    if (!net) {
        return {net.complaint().data()};
    }
    const std::string network = io::type_text(static_cast<const Net*>(nullptr));
    return io::write_object(
        path, name, "An int8 network written by ctnn. Each layer lists its weights, then how its sums become bytes.",
        network, "ctnn::int8_network<" + network + io::origin_argument(Origin) + '>', io::int8_arguments(net));
}

} // namespace ctnn
