// The network while it is being built: a list of ctnn layers, each after those that it reads.
#pragma once

#include "cpp_literal.hpp"
#include "refusal.hpp"
#include "value.hpp"

#include <compare>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace ctnn::importer::onnx {

// One layer, spelt `ctnn::kind<whole..., reals..., window, activation, last_argument, "other sources">`.
struct layer {
    std::string kind;
    std::vector<std::size_t> sources{};
    shape output{};
    integers whole{};
    std::vector<double> reals{};
    std::string window{};
    std::string activation{}; // as source code
    std::string last_argument{};
    bool is_activation = false;
    bool frozen = false;
    bool keeps_order = false;        // It divides all of its first source by one positive number.
    bool has_stand_ins = false;      // for minus infinity, as masks.hpp explains
    bool starts_from_source = false; // A recurrent layer whose second source is its first state.

    // Its sections, one below the other. Equal sections are one object, so pointers can be compared.
    std::vector<numbers> table{};
    std::int64_t columns = 0;
    stored_integers stored{}; // of the first section
    std::int64_t taps = 0;    // in its window
    bool pads = false;        // Its window reaches beyond its input.

    friend auto operator<=>(const layer&, const layer&) = default;
};

// Unlike other refusals, it ends the translation at once.
struct too_much_work : refusal {
    using refusal::refusal;
};

class draft {
public:
    draft(scalar_type computed_in, std::int64_t most_work) : scalar(computed_in), work_left_(most_work) {}

    scalar_type scalar;
    bool ignores_precision = false; // The user asked for double, whatever the model computes in.
    bool marks_bytes = false;       // Quantised tensors get the marks of quantization.hpp.
    std::vector<layer> layers;      // The first is the input.

    std::string at_operator;            // that is being translated
    std::vector<std::string> operators; // For each layer, the one that it was made for.

    // Constants that have been transposed, by their numbers, shape and order. A loop asks for the same at every turn.
    std::map<std::tuple<numbers, shape, integers>, value> transposes;

    [[nodiscard]] element floating() const;

    // The network's precision holds every integer up to this size.
    [[nodiscard]] double exact_integers() const { return scalar == scalar_type::float32 ? 0x1p24 : 0x1p53; }

    // Refuses constant integers that the network's precision would round.
    void check_holds_exactly(const value& tensor);

    // The number of this layer, which is new unless an equal one exists.
    std::size_t add(layer added);

    // The output of a new layer, seen in the shape `dims`.
    value computed(layer added, shape dims);

    // A constant whose element i is `number(i)`, rounded to the type.
    value tabulate(element type, shape dims, const std::function<double(std::int64_t)>& number);
    value filled(shape dims, double number);

    // Counts numbers that were handled, and refuses past the limit.
    void charge(std::int64_t work);

    // The one object that holds these numbers, in the network's precision.
    numbers section(const numbers& data);

    // A layer that gives the tensor in any shape, or in just that shape.
    std::size_t layer_of(const value& tensor);
    std::size_t layer_of(const value& tensor, const shape& dims);

    // A layer that gives the tensor and has an axis for its `axis`, or with `as_last` ends in one.
    struct with_axis {
        std::size_t layer;
        std::size_t axis;
        shape dims;
    };
    with_axis layer_along(const value& tensor, std::size_t axis, bool as_last = false);

private:
    std::int64_t work_left_;
    std::map<layer, std::size_t> known_layers_;
    std::multimap<std::size_t, numbers> sections_; // by hash
    std::map<numbers, numbers> section_of_;
};

} // namespace ctnn::importer::onnx
