// RNN, GRU and LSTM. Each becomes one layer for each direction. If its weights are not constants, it is written out
// step by step as ONNX defines it.
#include "onnx/spelling.hpp"
#include "operators.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

struct cell {
    std::string kind;
    integers gate_order; // ctnn's gates, each by its place in ONNX's order
    std::vector<std::string> usual_activations;
    std::size_t states;
};

// The inputs, by their places.
constexpr std::size_t lengths_input = 4;
constexpr std::size_t first_state_input = 5;
constexpr std::size_t peepholes_input = 7;

struct activation_call {
    std::string kind;
    std::vector<double> arguments;
};

// Those of all directions. Each takes the next alpha and beta if it has such arguments.
std::vector<activation_call> activations_of(const call& op, const cell& type, std::size_t directions) {
    static const std::map<std::string, activation_call> known{{"Affine", {"scaled", {1, 0}}},
                                                              {"Elu", {"elu", {1}}},
                                                              {"HardSigmoid", {"hard_sigmoid", {0.2F, 0.5}}},
                                                              {"LeakyRelu", {"leaky_relu", {0.01F}}},
                                                              {"Relu", {"relu", {}}},
                                                              {"Sigmoid", {"sigmoid", {}}},
                                                              {"Softplus", {"softplus", {}}},
                                                              {"Softsign", {"softsign_", {}}},
                                                              {"Tanh", {"tanh_", {}}}};
    const std::size_t count = directions * type.usual_activations.size();
    const std::vector<std::string> names = op.texts("activations");
    if (!names.empty() && names.size() < count) {
        throw refusal("it has {} activations, but needs {}", names.size(), count);
    }
    const std::string lists[] = {"activation_alpha", "activation_beta"};
    std::int64_t used[] = {0, 0};
    std::vector<activation_call> found;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string& name = names.empty() ? type.usual_activations[i % type.usual_activations.size()] : names[i];
        if (!known.contains(name)) {
            throw refusal("the activation {} is not supported", excerpt(name));
        }
        std::vector<double>& arguments = found.emplace_back(known.at(name)).arguments;
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            if (op.has(lists[k]) && used[k] < op.constant(lists[k]).size()) {
                arguments[k] = op.constant(lists[k]).at(used[k]++);
            }
        }
    }
    return found;
}

// One direction of a recurrent node, on one sequence. Each state is a row: h, and for an LSTM then c.
class recurrence {
public:
    recurrence(const call& op, const cell& type, std::int64_t direction, std::int64_t directions, std::int64_t features)
        : op_(op), net_(op.net), type_(type), width_(op.tensor(2).dims[axis_among(2, op.tensor(2).rank())]) {
        const std::int64_t neurons = std::ssize(type.gate_order) * width_;
        const auto mine = [&](std::size_t input, const shape& dims) {
            const shape all = with(widened(dims, dims.size() + 1), 0, directions);
            if (op.has(input) && op.tensor(input).dims != all) {
                throw refusal("its input {} is {}, but must be {}", input + 1, shown(op.tensor(input).dims),
                              shown(all));
            }
            return op.has(input) || input < 3 ? reshaped(sliced(net_, op.tensor(input), 0, direction), dims)
                                              : net_.filled(dims, 0);
        };
        input_weights_ = flipped(net_, mine(1, {neurons, features}));
        state_weights_ = flipped(net_, mine(2, {neurons, width_}));
        biases_ = reshaped(mine(3, {2 * neurons}), {2, neurons});
        peepholes_ = reshaped(mine(peepholes_input, {3 * width_}), {1, 3 * width_});

        const auto all = activations_of(op, type, static_cast<std::size_t>(directions));
        const std::int64_t each = std::ssize(type.usual_activations);
        activations_.assign(all.begin() + (direction * each), all.begin() + ((direction + 1) * each));
    }

    // Steps x features in; steps x width out, or with `with_cells` steps x 2 width.
    [[nodiscard]] value run(const value& x, const std::vector<value>& state, bool with_cells) const {
        const bool is_constant = input_weights_.data && state_weights_.data && biases_.data && peepholes_.data;
        return is_constant ? as_layer(x, state, with_cells) : step_by_step(x, state, with_cells);
    }

private:
    // As source code. `clip` applies to the sums of gates, and not to an LSTM's cells.
    [[nodiscard]] std::string activation_text(std::size_t i) const {
        std::string plain = spelt({.kind = activations_[i].kind, .reals = activations_[i].arguments}, net_.scalar);
        if (!op_.has("clip") || i == 2) {
            return plain;
        }
        std::string clipped = spelt({.kind = "clipped", .reals = {std::abs(op_.real("clip", 0))}}, net_.scalar);
        return clipped.insert(clipped.find('<') + 1, plain + ", ");
    }

    // The plainest layer that computes this cell, without its sources and its table.
    [[nodiscard]] layer kind_of_layer(bool with_cells) const {
        std::string listed = activation_text(0);
        for (std::size_t i = 1; i < activations_.size(); ++i) {
            listed += ", " + activation_text(i);
        }
        if (type_.kind == "rnn") {
            return {.kind = "rnn", .activation = listed == "ctnn::tanh_" ? "" : listed};
        }
        if (type_.kind == "gru") {
            const bool is_usual = listed == "ctnn::sigmoid, ctnn::tanh_";
            const bool resets_first = op_.integer("linear_before_reset", 0) == 0;
            const std::string kind = is_usual ? "gru" : "custom_gru";
            return {.kind = resets_first ? "reset_first_gru" : kind, .activation = is_usual ? "" : listed};
        }
        const bool is_usual = listed == "ctnn::sigmoid, ctnn::tanh_, ctnn::tanh_";
        const std::string chosen = is_usual ? "" : fmt::format("ctnn::lstm_activations<{}>", listed);
        if (const bool peeps = !all_equal(peepholes_.data, 0); peeps || !is_usual) {
            return {.kind = peeps ? "peephole_lstm" : "custom_lstm", .activation = chosen};
        }
        return {.kind = with_cells ? "lstm_with_cells" : "lstm"};
    }

    [[nodiscard]] value as_layer(const value& x, const std::vector<value>& state, bool with_cells) const {
        layer unit = kind_of_layer(with_cells);
        const bool gives_cells = type_.kind == "lstm" && unit.kind != "lstm";
        const shape dims{x.dims[0], gives_cells ? 2 * width_ : width_};
        unit.sources = {net_.layer_of(x, x.dims)};
        unit.output = dims;
        unit.whole = {width_};
        unit.columns = biases_.dims[1];

        std::vector sections{input_weights_, state_weights_, biases_};
        if (unit.kind == "peephole_lstm") { // The candidate has none.
            sections.push_back(joined(net_, {peepholes_, net_.filled({1, width_}, 0)}, 1));
        }
        for (const value& section : sections) {
            const value by_gate = reshaped(section, {section.dims[0], std::ssize(type_.gate_order), width_});
            unit.table.push_back(taken(net_, by_gate, 1, type_.gate_order).data);
        }
        if (const value first = joined(net_, state, 1); !all_equal(first.data, 0)) {
            unit.sources.push_back(net_.layer_of(first));
            unit.starts_from_source = true;
        }
        const value all = net_.computed(unit, dims);
        return gives_cells && !with_cells ? gates(all, 0) : all;
    }

    [[nodiscard]] value step_by_step(const value& x, std::vector<value> state, bool with_cells) const {
        const value from_inputs = plus(matrix_product(net_, x, input_weights_), sliced(net_, biases_, 0, 0));
        std::vector<value> steps;
        for (std::int64_t t = 0; t < x.dims[0]; ++t) {
            const value from_input = sliced(net_, from_inputs, 0, t);
            if (type_.kind == "gru") {
                state = {gru_step(from_input, state[0])};
            } else if (const value sums = plus(from_input, from_state(state[0], 0, std::ssize(type_.gate_order)));
                       type_.kind == "lstm") {
                state = lstm_step(sums, state[1]);
            } else {
                state = {opened(0, sums)};
            }
            steps.push_back(with_cells ? joined(net_, state, 1) : state[0]);
        }
        return joined(net_, steps, 0);
    }

    // The gates are update, reset and candidate.
    [[nodiscard]] value gru_step(const value& from_input, const value& h) const {
        const value both = opened(0, plus(gates(from_input, 0, 2), from_state(h, 0, 2)));
        const value update = gates(both, 0);
        const value reset = gates(both, 1);
        const value recalled = op_.integer("linear_before_reset", 0) != 0 ? times(reset, from_state(h, 2, 1))
                                                                          : from_state(times(reset, h), 2, 1);
        const value candidate = opened(1, plus(gates(from_input, 2), recalled));
        return plus(times(update, combined(net_, "subtract", h, candidate)), candidate);
    }

    // The gates are input, output, forget and candidate.
    [[nodiscard]] std::vector<value> lstm_step(const value& sums, const value& c) const {
        const auto gate = [&](std::int64_t i, const value& seen) {
            const value sum = gates(sums, i);
            return opened(0, all_equal(peepholes_.data, 0) ? sum : plus(sum, times(seen, gates(peepholes_, i))));
        };
        const value kept = times(gate(2, c), c);
        const value candidate = opened(1, gates(sums, 3));
        const value next = plus(times(gate(0, c), candidate), kept);
        const value squashed = applied(net_, activations_[2].kind, next, activations_[2].arguments);
        return {times(gate(1, next), squashed), next};
    }

    [[nodiscard]] value from_state(const value& h, std::int64_t first, std::int64_t count) const {
        const value product = matrix_product(net_, h, gates(state_weights_, first, count));
        return plus(product, gates(sliced(net_, biases_, 0, 1), first, count));
    }

    [[nodiscard]] value opened(std::size_t activation, const value& sums) const {
        const double limit = std::abs(op_.real("clip", 0));
        const value held = op_.has("clip") ? applied(net_, "clip", sums, {-limit, limit}) : sums;
        return applied(net_, activations_[activation].kind, held, activations_[activation].arguments);
    }

    [[nodiscard]] value gates(const value& all, std::int64_t first, std::int64_t count = 1) const {
        return sliced(net_, all, 1, first * width_, count * width_);
    }
    [[nodiscard]] value plus(const value& a, const value& b) const { return combined(net_, "add", a, b); }
    [[nodiscard]] value times(const value& a, const value& b) const { return combined(net_, "multiply", a, b); }

    const call& op_;
    draft& net_;
    const cell& type_;
    std::int64_t width_;
    value input_weights_, state_weights_, biases_, peepholes_;
    std::vector<activation_call> activations_;
};

// Y, then the last of each state, for one sequence in one direction: steps x 1 x 1 x width, and 1 x 1 x width.
results run_sequence(const call& op, const recurrence& unit, const value& x, const std::vector<value>& state,
                     bool backwards) {
    const std::int64_t steps = x.dims[0];
    const std::int64_t width = state[0].dims[1];
    const bool with_cells = state.size() == 2 && op.is_read.size() > 2 && op.is_read[2];
    const integers order = backwards ? counting(steps - 1, steps, -1) : counting(0, steps);
    value ordered = taken(op.net, x, 0, order);
    if (backwards && steps == 1 && x.layer) { // It moves nothing, but tells a stream that time runs backwards.
        ordered = op.net.computed(
            {.kind = "reversed", .sources = {op.net.layer_of(x, x.dims)}, .output = x.dims, .whole = {0}}, x.dims);
    }
    const value all = unit.run(ordered, state, with_cells);
    const value last = reshaped(sliced(op.net, all, 0, steps - 1), {1, 1, all.dims[1]});
    results found{reshaped(taken(op.net, sliced(op.net, all, 1, 0, width), 0, order), {steps, 1, 1, width})};
    for (std::int64_t first = 0; first < all.dims[1]; first += width) {
        found.push_back(sliced(op.net, last, 2, first, width));
    }
    return found;
}

// Joins the outputs of several runs along an axis of the states, which is one further on in Y.
results joined_runs(draft& net, const std::vector<results>& runs, std::size_t axis) {
    results all;
    for (std::size_t output = 0; output < runs[0].size(); ++output) {
        std::vector<value> parts;
        parts.reserve(runs.size());
        for (const results& run : runs) {
            parts.push_back(run[output]);
        }
        all.push_back(joined(net, parts, output == 0 ? axis + 1 : axis));
    }
    return all;
}

results recurrent(const call& op, const cell& type) {
    const bool batch_first = op.integer("layout", 0) != 0;
    const auto batch_second = [&](const value& given) {
        return transposed(op.net, given, batch_first ? integers{1, 0, 2} : integers{0, 1, 2});
    };
    const value x = batch_second(op.tensor(0));
    const std::int64_t width = op.tensor(2).dims[axis_among(2, op.tensor(2).rank())];
    if (x.size() == 0 || width == 0 || op.integer("hidden_size", width) != width) {
        throw refusal("its input is empty, or its hidden_size is not that of its weights");
    }
    if (op.has(lengths_input) && !all_equal(op.any(lengths_input).data, static_cast<double>(x.dims[0]))) {
        throw refusal("sequence_lens other than the whole length are not supported");
    }
    const std::string heading = op.text("direction", "forward");
    const std::int64_t directions = heading == "bidirectional" ? 2 : 1;
    const shape state_dims{directions, x.dims[1], width};

    std::vector<results> by_direction;
    for (std::int64_t direction = 0; direction < directions; ++direction) {
        const recurrence unit(op, type, direction, directions, x.dims[2]);
        std::vector<results> by_sample;
        for (std::int64_t sample = 0; sample < x.dims[1]; ++sample) {
            std::vector<value> state;
            for (std::size_t input = first_state_input; state.size() < type.states; ++input) {
                const value all = op.has(input) ? batch_second(op.tensor(input)) : op.net.filled(state_dims, 0);
                const value mine = sliced(op.net, reshaped(all, state_dims), 0, direction);
                state.push_back(reshaped(sliced(op.net, mine, 1, sample), {1, width}));
            }
            const value sequence = reshaped(sliced(op.net, x, 1, sample), {x.dims[0], x.dims[2]});
            by_sample.push_back(run_sequence(op, unit, sequence, state, heading == "reverse" || direction == 1));
        }
        by_direction.push_back(joined_runs(op.net, by_sample, 1));
    }
    results all = joined_runs(op.net, by_direction, 0);
    for (std::size_t output = 0; batch_first && output < all.size(); ++output) {
        all[output] = output == 0 ? transposed(op.net, all[0], {2, 0, 1, 3}) : batch_second(all[output]);
    }
    return all;
}

results elman(const call& op) { return recurrent(op, {"rnn", {0}, {"Tanh"}, 1}); }
results gated(const call& op) { return recurrent(op, {"gru", {1, 0, 2}, {"Sigmoid", "Tanh"}, 1}); }
results with_memory(const call& op) { return recurrent(op, {"lstm", {0, 2, 3, 1}, {"Sigmoid", "Tanh", "Tanh"}, 2}); }

} // namespace

operations recurrent_operators() {
    static const std::string common = "activation_alpha activation_beta activations clip "
                                      "direction=forward|reverse|bidirectional hidden_size layout=0|1";
    static const std::string of_gru = common + " linear_before_reset";
    static const std::string of_lstm = common + " input_forget=0";
    return {{"GRU", {6, of_gru, gated, 7}}, {"LSTM", {8, of_lstm, with_memory, 7}}, {"RNN", {6, common, elman, 7}}};
}

} // namespace ctnn::importer::onnx
