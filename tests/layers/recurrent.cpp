#include "suite.hpp"

#include <ctnn/layers/custom_cells.hpp>

using namespace ctnn;
using suite::harness;

namespace {

template <class T, std::size_t N>
using elman = harness<T, input<3, 2>, rnn<N>, rnn<2, silu>, last_step>;

template <class T, std::size_t N>
using gated = harness<T, input<3, 2>, gru<N>>;

template <class T, std::size_t N>
using long_short = harness<T, input<2, 2>, last_step, named<"state", dense<2 * N>>,
                           from<"x", starting_from<"state", lstm_with_cells<N>>>>;

} // namespace

TEST_CASE("stacked RNNs pass the suite") { suite::check<elman>(); }
TEST_CASE("the GRU passes the suite") { suite::check<gated>(); }
TEST_CASE("the LSTM passes the suite, from a given state") { suite::check<long_short>(); }

TEST_CASE("the cells with other activations, an early reset or peepholes pass the suite") {
    suite::check_network<harness<double, input<3, 2>, custom_gru<3, clipped<sigmoid, 0.5>, silu>, reset_first_gru<3>,
                                 peephole_lstm<2, lstm_activations<sigmoid, softsign_, gelu>>>>();
}
