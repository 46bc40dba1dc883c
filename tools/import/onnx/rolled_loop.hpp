// Keras exports a GRU, an LSTM or a plain recurrent layer as a loop. The importer writes that out, and if each turn is
// then one step of such a cell on the next row of one sequence, it puts the recurrent layer in their place.
#pragma once

#include "draft.hpp"

#include <optional>
#include <vector>

namespace ctnn::importer::onnx {

class loop_history {
public:
    using turning = std::function<std::vector<value>(const std::vector<value>& carried)>;

    loop_history(draft& net, std::vector<value> first) : net_(net), states_{std::move(first)} {}

    // What the loop hands to its next turn.
    [[nodiscard]] const std::vector<value>& carried() const { return states_.back(); }

    // `turn` gives what is carried after it. It may be run twice, and then only its second run counts.
    void take_turn(const turning& turn);

    // Looks for a cell, once the last turn has been taken.
    void roll_up();

    // The same numbers, from the recurrent layer if they are a state of it, or all of its steps.
    [[nodiscard]] value rolled(const value& tensor) const;
    [[nodiscard]] value stacked_steps(const std::vector<value>& steps) const;

private:
    [[nodiscard]] bool are_all_steps(const std::vector<std::size_t>& layers) const;

    draft& net_;
    std::vector<std::vector<value>> states_; // before each turn, and after the last
    std::vector<std::size_t> hidden_;        // the layer of h after each turn
    std::optional<std::size_t> last_cells_;  // and of an LSTM's last c
    std::optional<layer> cell_;
};

} // namespace ctnn::importer::onnx
