#include "rolled_loop.hpp"

#include "movement.hpp"

#include <algorithm>
#include <utility>

namespace ctnn::importer::onnx {
namespace {

using found_layer = std::optional<std::size_t>;

std::size_t past_reshapes(const draft& net, std::size_t number) {
    while (net.layers[number].kind == "reshape") {
        number = net.layers[number].sources[0];
    }
    return number;
}

// Some neighbouring columns of a table.
struct columns_of {
    numbers table;
    std::int64_t all, first;

    friend bool operator==(const columns_of&, const columns_of&) = default;
};

// A sum of products with the step's input, products with the state, and biases.
struct affine_sum {
    std::vector<columns_of> of_input, of_state, biases;

    friend bool operator==(const affine_sum&, const affine_sum&) = default;
};

// What stays the same from turn to turn. The gates are in ctnn's order.
struct cell_form {
    std::string kind;
    std::string activation{};
    std::vector<affine_sum> gates{};
    affine_sum under_reset{}; // The part of a GRU's candidate that its reset gate multiplies.

    friend bool operator==(const cell_form&, const cell_form&) = default;
};

// Reads the layers of one turn as a cell, from its new state back to its old one.
class step_reader {
public:
    step_reader(const draft& net, std::size_t hidden)
        : net_(net), hidden_(hidden), width_(size_of(at(hidden).output)) {}

    found_layer input; // of the step, once a cell has been read

    // h' = tanh(sum), or with a ReLU
    std::optional<cell_form> plain(std::size_t next) {
        const std::string& kind = at(next).kind;
        const auto sum = kind == "tanh_" || kind == "relu" ? sum_at(source(next, kind)) : std::nullopt;
        return sum ? std::optional(cell_form{"rnn", kind == "relu" ? "ctnn::relu" : "", {*sum}}) : std::nullopt;
    }

    // h' = z h + (1 - z) tanh(sum + r sum)
    std::optional<cell_form> gated(std::size_t next) {
        for (const auto& [kept, fresh] : sides(next, "add")) {
            const found_layer update = other_factor(kept, hidden_);
            for (const auto& [rest, candidate] : sides(fresh, "multiply")) {
                if (!update || source(rest, "scaled") != update || at(rest).reals != std::vector{-1.0, 1.0}) {
                    continue;
                }
                for (const auto& [given, recalled] : sides(source(candidate, "tanh_"), "add")) {
                    for (const auto& [reset, state] : sides(recalled, "multiply")) {
                        const auto sums = sums_at({source(reset, "sigmoid"), source(update, "sigmoid"), given, state});
                        if (!sums.empty() && sums[2].of_state.empty() && sums[3].of_input.empty()) {
                            return cell_form{"gru", "", {sums[0], sums[1], sums[2]}, sums[3]};
                        }
                    }
                }
            }
        }
        return std::nullopt;
    }

    // c' = f c + i tanh(sum), and h' = o tanh(c')
    std::optional<cell_form> with_memory(std::size_t next, std::size_t cells, std::size_t next_cells) {
        for (const auto& [output, shown] : sides(next, "multiply")) {
            for (const auto& [kept, fresh] : sides(next_cells, "add")) {
                for (const auto& [admitted, candidate] : sides(fresh, "multiply")) {
                    const auto sums =
                        sums_at({source(admitted, "sigmoid"), source(other_factor(kept, cells), "sigmoid"),
                                 source(candidate, "tanh_"), source(output, "sigmoid")});
                    if (!sums.empty() && source(shown, "tanh_") == next_cells) {
                        return cell_form{"lstm", "", sums};
                    }
                }
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] const layer& at(std::size_t number) const { return net_.layers[number]; }

    // The source of a layer, if the layer is of that kind and has a number for each unit of the cell.
    [[nodiscard]] found_layer source(found_layer number, const std::string& kind, std::size_t which = 0) const {
        if (!number || at(*number).kind != kind || at(at(*number).sources[which]).output != shape{width_}) {
            return std::nullopt;
        }
        return past_reshapes(net_, at(*number).sources[which]);
    }

    // Its two sources, in both orders.
    [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> sides(found_layer number,
                                                                         const std::string& kind) const {
        const found_layer left = source(number, kind, 0);
        const found_layer right = source(number, kind, 1);
        if (!left || !right) {
            return {};
        }
        return {{*left, *right}, {*right, *left}};
    }

    [[nodiscard]] found_layer other_factor(std::size_t product, std::size_t factor) const {
        for (const auto& [one, other] : sides(product, "multiply")) {
            if (one == factor) {
                return other;
            }
        }
        return std::nullopt;
    }

    // Adds a stretch of a layer's output to `sum`, if that is affine in the state and in one input.
    bool add_terms(affine_sum& sum, std::size_t number, std::int64_t first, int depth) {
        const layer& unit = at(past_reshapes(net_, number));
        const auto keeps_shape = [&](std::size_t source) { return at(source).output == unit.output; };
        if (depth == 0 || size_of(unit.output) != unit.output.back()) {
            return false;
        }
        if (unit.kind == "dense") {
            const std::size_t x = past_reshapes(net_, unit.sources[0]);
            (x == hidden_ ? sum.of_state : sum.of_input).push_back({unit.table[0], unit.columns, first});
            return x == hidden_ || std::exchange(input, x).value_or(x) == x;
        }
        if (unit.kind == "slice" && unit.output.size() == 1 && unit.whole.size() == 3) {
            return add_terms(sum, unit.sources[0], first + unit.whole[1], depth - 1);
        }
        if (unit.kind == "add_constant" && unit.columns == unit.output.back()) {
            sum.biases.push_back({unit.table[0], unit.columns, first});
        } else if (unit.kind != "add") {
            return false;
        }
        return std::ranges::all_of(
            unit.sources, [&](std::size_t x) { return keeps_shape(x) && add_terms(sum, x, first, depth - 1); });
    }

    // All of them, or none.
    std::vector<affine_sum> sums_at(const std::vector<found_layer>& layers) {
        constexpr int deepest = 6;
        input.reset();
        std::vector<affine_sum> sums;
        for (const found_layer& number : layers) {
            if (!number || !add_terms(sums.emplace_back(), *number, 0, deepest)) {
                return {};
            }
        }
        return sums;
    }

    std::optional<affine_sum> sum_at(found_layer number) {
        const std::vector<affine_sum> sums = sums_at({number});
        return sums.empty() ? std::nullopt : std::optional(sums[0]);
    }

    const draft& net_;
    std::size_t hidden_;
    std::int64_t width_;
};

// The sequence whose rows these layers are, from first to last or from last to first.
std::optional<value> sequence_of(draft& net, const std::vector<std::size_t>& rows) {
    const layer row = net.layers[rows[0]];
    const std::int64_t steps = std::ssize(rows);
    const shape dims{steps, size_of(row.output)};
    const std::size_t whole = steps == 1 || row.sources.empty() ? rows[0] : row.sources[0];
    if (size_of(net.layers[whole].output) != dims[0] * dims[1]) {
        return std::nullopt;
    }
    const value sequence{.type = net.floating(), .dims = dims, .layer = whole};
    for (const integers& order : {counting(0, steps), counting(steps - 1, steps, -1)}) {
        const auto is_row = [&](std::size_t number, std::int64_t place) {
            return picked(net, sequence, 0, place).layer == number;
        };
        if (std::ranges::equal(rows, order, is_row)) {
            return taken(net, sequence, 0, order);
        }
    }
    return std::nullopt;
}

// The layers that lie end to end in this one, through joins of joins. It gives up beyond `most`.
std::vector<std::size_t> pieces_of(const draft& net, std::size_t whole, std::size_t most) {
    std::vector<std::size_t> pieces;
    for (std::vector<std::size_t> open{whole}; !open.empty() && pieces.size() <= most;) {
        const std::size_t number = past_reshapes(net, open.back());
        open.pop_back();
        if (const layer& unit = net.layers[number]; lies_end_to_end(unit)) {
            open.insert(open.end(), unit.sources.rbegin(), unit.sources.rend());
        } else {
            pieces.push_back(number);
        }
    }
    return pieces;
}

// The three sections of a recurrent layer's table.
std::vector<numbers> table_of(draft& net, const cell_form& form, std::int64_t features, std::int64_t width) {
    const std::int64_t columns = std::ssize(form.gates) * width;
    const auto total = [&](const std::vector<columns_of>& terms, std::int64_t row, std::int64_t column) {
        double sum = 0;
        for (const columns_of& term : terms) {
            sum += term.table->at(static_cast<std::size_t>((row * term.all) + term.first + (column % width)));
        }
        return sum;
    };
    const auto gate_at = [&](std::int64_t i) -> const affine_sum& {
        return form.gates[static_cast<std::size_t>(i % columns / width)];
    };
    const auto is_reset = [&](std::int64_t i) { return form.kind == "gru" && i % columns >= 2 * width; };
    const auto section = [&](std::int64_t rows, const std::function<double(std::int64_t)>& number) {
        return net.tabulate(net.floating(), {rows, columns}, number).data;
    };
    return {section(features, [&](std::int64_t i) { return total(gate_at(i).of_input, i / columns, i); }),
            section(width,
                    [&](std::int64_t i) {
                        return total((is_reset(i) ? form.under_reset : gate_at(i)).of_state, i / columns, i);
                    }),
            section(2, [&](std::int64_t i) {
                return i < columns   ? total(gate_at(i).biases, 0, i)
                       : is_reset(i) ? total(form.under_reset.biases, 0, i)
                                     : 0;
            })};
}

// The layers of one carried tensor, before each turn and after the last.
using trail = std::vector<std::size_t>;

// The recurrent layer that takes `hidden` along its trail. For all but an LSTM, `cells` is the same trail.
std::optional<layer> cell_along(draft& net, const trail& hidden, const trail& cells) {
    std::optional<cell_form> first;
    std::vector<std::size_t> rows;
    for (std::size_t turn = 0; turn + 1 < hidden.size(); ++turn) {
        step_reader step(net, hidden[turn]);
        std::optional<cell_form> form = &hidden != &cells
                                            ? step.with_memory(hidden[turn + 1], cells[turn], cells[turn + 1])
                                            : step.gated(hidden[turn + 1]);
        form = form || &hidden != &cells ? form : step.plain(hidden[turn + 1]);
        if (!form || !step.input || first.value_or(*form) != *form) {
            return std::nullopt;
        }
        first = form;
        rows.push_back(*step.input);
    }
    const std::optional<value> sequence = sequence_of(net, rows);
    if (!sequence) {
        return std::nullopt;
    }
    const std::int64_t width = size_of(net.layers[hidden[0]].output);
    layer unit{.kind = first->kind,
               .sources = {net.layer_of(*sequence, sequence->dims)},
               .output = with(sequence->dims, 1, width),
               .whole = {width},
               .activation = first->activation,
               .table = table_of(net, *first, sequence->dims[1], width),
               .columns = std::ssize(first->gates) * width};
    std::vector<value> start(unit.kind == "lstm" ? 2 : 1,
                             {.type = net.floating(), .dims = {width}, .layer = hidden[0]});
    start.back().layer = cells[0];
    unit.starts_from_source = !std::ranges::all_of(start, [&](const value& part) {
        return net.layers[*part.layer].kind == "constant" && all_equal(net.layers[*part.layer].table[0], 0);
    });
    if (unit.starts_from_source) {
        unit.sources.push_back(net.layer_of(joined(net, start, 0)));
    }
    return unit;
}

} // namespace

void loop_history::take_turn(const turning& turn) {
    std::vector<value> next = turn(carried());
    // A constant first state would be folded into the first turn, which would then not look like the others.
    bool has_constant_state = false;
    for (std::size_t i = 0; states_.size() == 1 && i < std::min(next.size(), carried().size()); ++i) {
        if (value& state = states_[0][i]; state.data && state.size() > 0 && is_floating(state.type) && next[i].layer) {
            const std::size_t number = net_.layer_of(state);
            net_.layers[number].frozen |= all_equal(state.data, 0);
            state = {.type = state.type, .dims = state.dims, .layer = number};
            has_constant_state = true;
        }
    }
    states_.push_back(has_constant_state ? turn(carried()) : std::move(next));
}

void loop_history::roll_up() {
    constexpr std::size_t most_trails = 4;
    std::vector<trail> trails;
    for (std::size_t i = 0; i < carried().size() && states_.size() > 1 && trails.size() < most_trails; ++i) {
        trail layers;
        for (const std::vector<value>& state : states_) {
            if (i < state.size() && state[i].layer && is_floating(state[i].type) &&
                state[i].size() == carried()[i].size()) {
                layers.push_back(past_reshapes(net_, *state[i].layer));
            }
        }
        if (layers.size() == states_.size() && layers[0] != layers[1]) {
            trails.push_back(layers);
        }
    }
    for (const trail& hidden : trails) {
        for (const trail& cells : trails) {
            if (cell_ = cell_along(net_, hidden, cells); cell_) {
                hidden_.assign(hidden.begin() + 1, hidden.end());
                last_cells_ = cell_->kind == "lstm" ? std::optional(cells.back()) : std::nullopt;
                return;
            }
        }
    }
}

bool loop_history::are_all_steps(const std::vector<std::size_t>& layers) const {
    return cell_ &&
           std::ranges::equal(layers, hidden_, {}, [&](std::size_t number) { return past_reshapes(net_, number); });
}

value loop_history::rolled(const value& tensor) const {
    if (!cell_ || !tensor.layer) {
        return tensor;
    }
    const std::size_t number = past_reshapes(net_, *tensor.layer);
    const std::int64_t last = cell_->output[0] - 1;
    const std::int64_t width = cell_->output[1];
    if (number == hidden_.back()) {
        return reshaped(picked(net_, net_.computed(*cell_, cell_->output), 0, last), tensor.dims);
    }
    if (number == last_cells_) {
        layer both = *cell_;
        both.kind = "lstm_with_cells";
        both.output[1] = 2 * width;
        return reshaped(sliced(net_, picked(net_, net_.computed(both, both.output), 0, last), 0, width, width),
                        tensor.dims);
    }
    return are_all_steps(pieces_of(net_, number, hidden_.size())) ? net_.computed(*cell_, tensor.dims) : tensor;
}

value loop_history::stacked_steps(const std::vector<value>& steps) const {
    std::vector<std::size_t> layers;
    layers.reserve(steps.size());
    for (const value& step : steps) {
        layers.push_back(step.layer.value_or(0));
    }
    if (!are_all_steps(layers)) {
        return stacked(net_, steps, 0);
    }
    return net_.computed(*cell_, with(widened(steps[0].dims, steps[0].rank() + 1), 0, std::ssize(steps)));
}

} // namespace ctnn::importer::onnx
