// Imported TFLite models as a program uses them.
#include "reference.hpp"

#include <checked_mlp.hpp>
#include <ctnn_generated/every_model.hpp>
#include <mlp_in_float.hpp>

#include <string>

using namespace ctnn;
using rows::is_made_of;

namespace {

template <class Model>
struct topology_of;
template <class Net, int8_origin Origin>
struct topology_of<const int8_network<Net, Origin>> : std::type_identity<const Net> {};

const std::string models = CORPUS_FOLDER "/models/";

} // namespace

// One transpose puts the channels first, a signal has one axis, and the dense layer's weights take the held order.
static_assert(is_made_of<topology_of<decltype(signal_int8_softmax)>::type, input<32, 3>, transpose<1, 0>,
                         conv<8, sliding{.size = 5}, relu>, max_pool<sliding{.size = 2}>,
                         conv<6, sliding{.size = 3, .padding = 1}, relu>, flatten, dense<4>, softmax>);
static_assert(is_made_of<decltype(made_loops_float), input<4, 2>, gru<3>, lstm<2>>);
static_assert(is_made_of<decltype(made_fused_lstm_float), input<6, 2>, clipped_lstm<3, 0.5>>);

// Of five filters in each layer, three are constant. Padding keeps one of those in use.
static_assert(is_made_of<topology_of<decltype(made_dead_filters_int8)>::type, input<4, 4, 2>, transpose<2, 0, 1>,
                         conv<3, sliding{.size = 1}, relu>, conv<3, sliding{.size = 3, .padding = 1}, relu, 3>,
                         conv<2, sliding{.size = 3, .padding = 1}, relu>, average_pool<sliding{.size = 2}, false>,
                         flatten, dense<3>>);

static_assert(checked_mlp == mlp_int8);

TEST_CASE("every model gives the outputs of TFLite's reference kernels") { for_each_model(matches_reference); }

TEST_CASE("with --float, an int8 model gives nearly the same") {
    rows::check(mlp_in_float, models + "mlp_int8", 1e-6, mlp_int8.output_encoding().scale);
}

TEST_CASE("a causal model streams, with the bits of a whole call") {
    const auto check_stream = [](const auto& net) {
        const std::vector<double> samples = rows::numbers_in(models + "made_causal_int8/inputs.csv");
        std::array<float, 20> x{};
        std::copy_n(samples.begin(), x.size(), x.begin());
        const auto whole = net(x);
        stream live{net};
        for (std::size_t i = 0; i < x.size(); i += 2) {
            CHECK(live({x[i], x[i + 1]}) == std::array{whole[i], whole[i + 1]});
        }
    };
    check_stream(made_causal_float);
    check_stream(made_causal_int8);
}

TEST_CASE("a claim about an imported int8 network is proved, or shown to be false") {
    const std::array<float, 10> centre{};
    const double y = mlp_int8(centre)[0];
    CHECK(prove(mlp_int8, for_all(box_around(centre, 0.01F), out<0> < y + 0.5)).verdict == verdict::holds);
    CHECK(prove(mlp_int8, for_all(box_around(centre, 0.01F), out<0> > y + 0.5)).verdict == verdict::violated);
}
