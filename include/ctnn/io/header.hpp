// Writes a network as a header that gives the same type and the same bits.
// Technique: the type is spelt from its own template arguments and the weights are literals, so the compiler is the
// only reader that the file needs.
#pragma once

#include <ctnn/io/cpp_text.hpp>
#include <ctnn/io/replace_file.hpp>
#include <ctnn/io/spelling.hpp>
#include <ctnn/io/table_text.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/network/network.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn {

/// True if the header was written, and otherwise `error` says why not.
struct write_result {
    std::string error;
    explicit operator bool() const { return error.empty(); }
};

/// Defines `inline constexpr ... name` in the file at `path`. After a failure, a file that was there is as it was.
template <math::scalar T, class... Layers>
[[nodiscard]] write_result write_header(const std::filesystem::path& path, std::string_view name,
                                        const basic_network<T, Layers...>& net) {
    if (!io::is_identifier(name) || io::is_reserved(name)) {
        return {io::string_literal(name) + " cannot be the name of a C++ object"};
    }

    std::string text =
        "// A network written by ctnn. Each table has a line for each input of its layer, then the biases.\n"
        "#pragma once\n\n#include <ctnn/ctnn.hpp>\n\ninline constexpr ctnn::basic_network<\n    ";
    text += io::spelling<T>::text();
    for (const std::string& layer : {io::spelling<Layers>::text()...}) {
        if (layer.find("{anonymous}") != std::string::npos ||
            layer.find("(anonymous namespace)") != std::string::npos) {
            return {"a header cannot name " + layer + ": move it to a named namespace"};
        }
        text += ",\n    " + layer;
    }
    text += ">\n" + std::string(name) + "{\n    ctnn::stored_tables{},\n";

    std::string error;
    const auto append = [&]<class Node, class Table>(Node /*node*/, const Table& table) {
        std::vector<T> numbers;
        for (const auto& row : table.at) {
            numbers.insert(numbers.end(), std::begin(row.at), std::end(row.at));
        }
        if (!std::ranges::all_of(numbers, math::is_finite<T>)) {
            error = "layer " + std::to_string(Node::index) + " has a parameter that is not finite";
        }
        text += "    // Layer " + std::to_string(Node::index) + '\n';
        io::append_table<T>(text, numbers, Table::columns);
    };
    net.for_each_table(append, net);
    if (!error.empty()) {
        return {error};
    }

    const std::error_code failure = io::replace_file(path, text + "};\n");
    return {failure ? io::cannot_write(path, failure.message()) : ""};
}

} // namespace ctnn
