// The fused LSTM, and the loops and branches that the converter leaves where it fuses none.
#include "onnx/rolled_loop.hpp"
#include "operators.hpp"

#include <algorithm>

namespace ctnn::importer::tflite {
namespace {

// The inputs of an LSTM, by their places. Weights and biases have one for each gate, in the order that ctnn has too.
constexpr std::size_t input_weights = 1;
constexpr std::size_t state_weights = 5;
constexpr std::size_t gate_biases = 12;
constexpr std::size_t first_states = 18;

void check_is_plain_lstm(const call& op) {
    const std::pair<const char*, bool> variants[] = {
        {"no input gate", !op.has(input_weights)},
        {"peepholes", op.has(9) || op.has(10) || op.has(11)},
        {"a projection", op.has(16) || op.has(17)},
        {"layer norms", op.has(20) || op.has(21) || op.has(22) || op.has(23)},
        {"another activation than tanh", op.integer("activation", 0) != 4},
        {"a first state other than zeros",
         !all_equal(op.constant(first_states).data, 0) || !all_equal(op.constant(first_states + 1).data, 0)}};
    for (const auto& [variant, applies] : variants) {
        if (applies) {
            throw refusal("a cell with {} is not supported", variant);
        }
    }
}

// The four gates' constants, side by side.
value of_all_gates(const call& op, std::size_t first, const shape& dims) {
    std::vector<value> gates;
    for (std::size_t input = first; input < first + 4; ++input) {
        if (onnx::squeezed(op.constant(input).dims) != onnx::squeezed(dims)) {
            throw refusal("its input {} is {}, but must be {}", input + 1, shown(op.constant(input).dims), shown(dims));
        }
        gates.push_back(reshaped(op.constant(input), dims));
    }
    return flipped(op.net, joined(op.net, gates, 0));
}

// TFLite keeps the state from one call to the next. Here each call begins anew, and a stream keeps it.
results lstm(const call& op) {
    check_is_plain_lstm(op);
    const value& x = op.tensor(0);
    const std::int64_t width = op.constant(gate_biases).size();
    if (x.rank() != 3 || x.size() == 0 || !is_floating(x.type)) {
        throw refusal("its input is {}, but must be floats along a batch, steps and features", shown(x.dims));
    }
    const double limit = op.real("cell_clip", 0);
    const bool clips = limit > 0 && std::isfinite(limit);
    const value biases = of_all_gates(op, gate_biases, {width, 1});
    layer unit{.kind = clips ? "clipped_lstm" : "lstm",
               .whole = {width},
               .reals = std::vector(clips ? 1 : 0, limit),
               .table = {of_all_gates(op, input_weights, {width, x.dims[2]}).data,
                         of_all_gates(op, state_weights, {width, width}).data, padded(op.net, biases, 0, 0, 1, 0).data},
               .columns = 4 * width};

    const std::size_t batch = is_set(op, "time_first") ? 1 : 0;
    std::vector<value> sequences;
    for (std::int64_t i = 0; i < x.dims[batch]; ++i) {
        const value sequence = picked(op.net, x, batch, i);
        unit.sources = {op.net.layer_of(sequence, sequence.dims)};
        unit.output = with(sequence.dims, 1, width);
        sequences.push_back(op.net.computed(unit, unit.output));
    }
    return stacked(op.net, sequences, static_cast<std::int64_t>(batch));
}

results choose(const call& op) {
    return op.run_body(holds(op.tensor(0)) ? "first_graph" : "second_graph", op.tensors(1, op.inputs.size()));
}

results repeat(const call& op) {
    onnx::loop_history history(op.net, op.tensors(0, op.inputs.size()));
    const auto goes_on = [&] {
        const std::vector<value> given = op.run_body("first_graph", history.carried());
        if (given.size() != 1) {
            throw refusal("its condition gives {} tensors, but must give one", given.size());
        }
        return holds(given[0]);
    };
    while (goes_on()) {
        history.take_turn([&](const std::vector<value>& carried) { return op.run_body("second_graph", carried); });
    }
    history.roll_up();
    results outputs = history.carried();
    for (value& output : outputs) {
        output = history.rolled(output);
    }
    return outputs;
}

} // namespace

operations sequence_operators() {
    return {
        {"IF", {any_number, "first_graph second_graph", choose}},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", {24, "activation cell_clip projection_clip time_first", lstm}},
        {"WHILE", {any_number, "first_graph second_graph", repeat}},
    };
}

} // namespace ctnn::importer::tflite
