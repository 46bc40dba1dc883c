// An LSTM whose cell is held between -Limit and Limit after each step, as TensorFlow Lite's is.
// Technique: the limit is an argument of the cell, so one step and one way back serve both kinds.
#pragma once

#include <ctnn/layers/lstm.hpp>
#include <ctnn/layers/recurrent.hpp>

#include <cstddef>

namespace ctnn {

template <std::size_t Width, double Limit>
    requires(Limit > 0)
struct clipped_lstm : recurrent<detail::lstm_cell<Width, Limit>, Width> {};

} // namespace ctnn
