// If, Loop and Scan. A network has no branches, so what they decide must be known at import: an If becomes the branch
// that it takes, and a loop is written out, unless it is a recurrent layer.
#include "onnx/rolled_loop.hpp"
#include "operators.hpp"

#include <algorithm>

namespace ctnn::importer::onnx {
namespace {

results branch(const call& op) { return op.run_body(holds(op.tensor(0)) ? "then_branch" : "else_branch", {}); }

// What a loop hands from each turn to the next, and what it collects from every turn.
class loop_outputs {
public:
    loop_outputs(const call& op, std::size_t first_input, std::size_t end)
        : op_(op), history_(op.net, op.tensors(first_input, end)) {
        if (op.is_read.size() < history_.carried().size()) {
            throw refusal("it carries {} tensors, but has {} outputs", history_.carried().size(), op.is_read.size());
        }
        collected_.resize(op.is_read.size() - history_.carried().size());
    }

    // `turn` takes what is carried, and gives that and then what is collected.
    void take_turn(const loop_history::turning& turn) {
        const std::size_t count = history_.carried().size();
        std::vector<value> given;
        history_.take_turn([&](const std::vector<value>& carried) {
            given = turn(carried);
            if (given.size() != op_.is_read.size()) {
                throw refusal("its body gives {} tensors for its {} outputs", given.size(), op_.is_read.size());
            }
            return std::vector(given.begin(), given.begin() + static_cast<std::ptrdiff_t>(count));
        });
        for (std::size_t i = 0; i < collected_.size(); ++i) {
            collected_[i].push_back(given[count + i]);
        }
    }

    // Each collection is stacked along a new axis, in the order of the turns or against it.
    results finished(const integers& axes, const integers& backwards) {
        history_.roll_up();
        results outputs;
        for (const value& state : history_.carried()) {
            outputs.push_back(history_.rolled(state));
        }
        for (std::size_t i = 0; i < collected_.size(); ++i) {
            if (i < backwards.size() && backwards[i] != 0) {
                std::ranges::reverse(collected_[i]);
            }
            const std::int64_t axis = i < axes.size() ? axes[i] : 0;
            if (!op_.is_read[outputs.size()]) {
                outputs.emplace_back();
            } else if (collected_[i].empty()) {
                throw refusal("a loop that never runs is not supported");
            } else {
                outputs.push_back(axis == 0 ? history_.stacked_steps(collected_[i])
                                            : stacked(op_.net, collected_[i], axis));
            }
        }
        return outputs;
    }

private:
    const call& op_;
    loop_history history_;
    std::vector<std::vector<value>> collected_;
};

results loop(const call& op) {
    loop_outputs outputs(op, 2, op.inputs.size());
    value goes_on = op.has(1) ? op.tensor(1) : value{.type = element::truth, .data = shared({1})};
    for (double turn = 0; (!op.has(0) || turn < op.real("turns", 0, 0)) && (!op.has(1) || holds(goes_on)); ++turn) {
        const value so_far = goes_on;
        outputs.take_turn([&](std::vector<value> inputs) {
            inputs.insert(inputs.begin(), {value{.data = shared({turn})}, so_far});
            std::vector<value> given = op.run_body("body", inputs);
            if (given.empty()) {
                throw refusal("its body gives no condition");
            }
            goes_on = given[0];
            given.erase(given.begin());
            return given;
        });
        if (!op.has(1) && goes_on.data && !holds(goes_on)) { // ONNX's text goes on, and ONNX Runtime stops.
            throw refusal("its body ends the loop, but it has no first condition; runtimes disagree on that");
        }
    }
    return outputs.finished({}, {});
}

results scan(const call& op) {
    const auto count = static_cast<std::size_t>(op.integer("num_scan_inputs"));
    if (count < 1 || count > op.inputs.size()) {
        throw refusal("its num_scan_inputs must be from 1 to {}", op.inputs.size());
    }
    const std::size_t first = op.inputs.size() - count;
    const integers axes = op.list("scan_input_axes", integers(count, 0));
    const integers backwards = op.list("scan_input_directions", integers(count, 0));
    if (axes.size() != count || backwards.size() != count) {
        throw refusal("it needs an axis and a direction for each input that it scans");
    }
    loop_outputs outputs(op, 0, first);
    const std::int64_t turns = op.tensor(first).dims[axis_among(axes[0], op.tensor(first).rank())];
    for (std::int64_t turn = 0; turn < turns; ++turn) {
        std::vector<value> rows;
        for (std::size_t i = 0; i < count; ++i) {
            const value& sequence = op.tensor(first + i);
            const std::size_t axis = axis_among(axes[i], sequence.rank());
            if (sequence.dims[axis] != turns) {
                throw refusal("the inputs that it scans differ in length");
            }
            rows.push_back(picked(op.net, sequence, axis, backwards[i] != 0 ? turns - 1 - turn : turn));
        }
        outputs.take_turn([&](std::vector<value> inputs) {
            inputs.insert(inputs.end(), rows.begin(), rows.end());
            return op.run_body("body", inputs);
        });
    }
    return outputs.finished(op.list("scan_output_axes", {}), op.list("scan_output_directions", {}));
}

} // namespace

operations control_flow_operators() {
    return for_any_type({
        {"If", {1, "else_branch then_branch", branch}},
        {"Loop", {any_number, "body", loop}},
        {"Scan",
         {any_number,
          "body num_scan_inputs scan_input_axes scan_input_directions scan_output_axes scan_output_directions", scan,
          9}},
    });
}

} // namespace ctnn::importer::onnx
