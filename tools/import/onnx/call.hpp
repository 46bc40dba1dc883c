// One node as its operator sees it. Each accessor refuses what is missing or of the wrong kind.
#pragma once

#include "class_labels.hpp"
#include "draft.hpp"
#include "model.hpp"
#include "refusal.hpp"

#include <optional>
#include <string>
#include <vector>

namespace ctnn::importer::onnx {

struct call {
    draft& net;
    std::optional<class_labels>& labels; // the classes of the whole model
    std::int64_t opset;
    std::vector<std::optional<value>> inputs; // nothing where one is omitted
    std::map<std::string, value> attributes;
    std::vector<bool> is_read; // for each output

    // Each translates one run of a graph that is an attribute, from its inputs to its outputs.
    using body = std::function<std::vector<value>(const std::vector<value>&)>;
    std::map<std::string, body> bodies{};

    [[nodiscard]] bool has(std::size_t input) const { return input < inputs.size() && inputs[input]; }
    [[nodiscard]] bool has(const std::string& attribute) const { return attributes.contains(attribute); }

    // Anything, texts and labels included.
    [[nodiscard]] const value& any(std::size_t input) const;
    // Numbers, known or computed.
    [[nodiscard]] const value& tensor(std::size_t input) const;
    [[nodiscard]] std::vector<value> tensors(std::size_t first_input, std::size_t end) const;
    [[nodiscard]] const value& constant(std::size_t input) const;
    [[nodiscard]] const value& constant(const std::string& attribute) const;

    [[nodiscard]] std::int64_t integer(const std::string& attribute, std::optional<std::int64_t> otherwise = {}) const;
    [[nodiscard]] double real(const std::string& attribute, double otherwise) const;
    [[nodiscard]] std::vector<std::string> texts(const std::string& attribute) const;
    [[nodiscard]] std::string text(const std::string& attribute, const std::string& otherwise) const;

    [[nodiscard]] integers list(std::size_t input) const;
    [[nodiscard]] integers list(const std::string& attribute, const integers& otherwise) const;

    // What was an attribute in early opsets, and is an input in later ones.
    [[nodiscard]] integers list(const std::string& attribute, std::size_t input, const integers& otherwise) const;
    [[nodiscard]] double real(const std::string& attribute, std::size_t input, double otherwise) const;

    [[nodiscard]] std::vector<value> run_body(const std::string& attribute, const std::vector<value>& given) const;

    // The attribute "axis", as an axis of the first input.
    [[nodiscard]] std::size_t axis(std::optional<std::int64_t> otherwise) const;
};

// Whether the condition of a branch or a loop holds. Refuses one that is not known at import.
bool holds(const value& condition);

// An operator's outputs, in order.
struct results : std::vector<value> {
    results() = default;
    results(value only) { push_back(std::move(only)); }
    results(std::vector<value> all) : std::vector<value>(std::move(all)) {}
    results(std::initializer_list<value> all) : std::vector<value>(all) {}
};

} // namespace ctnn::importer::onnx
