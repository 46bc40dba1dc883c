// The pictures of docs/pictures.md that XOR cannot give: three classes, a validation loss, and a graph of blocks.
#include "save_all.hpp"

#include "petals.hpp" // Written by ctnn_import() from the two petal columns of data/iris.csv.

#include <ctnn/ctnn.hpp>
#include <ctnn/io/pictures.hpp>

#include <cstdio>

using namespace ctnn;

using residual_reader = network<input<1, 8, 8>, named<"x", conv<4, sliding{.size = 3, .padding = 1}, relu>>,
                                conv<4, sliding{.size = 3, .padding = 1}>, add<"x">, max_pool<sliding{.size = 2}>,
                                flatten, dense<10>, softmax>;

int main(int count, char** arguments) {
    if (count != 2 || arguments[1][0] == '-') {
        std::fputs("Usage: gallery FOLDER   (where to write the pictures)\n", stderr);
        return 2;
    }
    const auto parts = stratified_split<30>(petals);
    const auto start = standardized(mlp<2, 4, 3>::random(1), parts.training);
    const auto run = train(start, parts, training{.epochs = 100, .optimizer = sgd{.rate = 0.2}});
    const auto reader = residual_reader::random(1);
    std::fputs(summary(reader).c_str(), stdout);

    const bool saved = example::save_all(
        arguments[1], {{"iris_network.svg",
                        trace_picture(run.network, {4.5, 1.4}, {.inputs = petals.features, .outputs = petals.targets})},
                       {"iris_boundary.svg",
                        boundary_picture(run.network, petals, {.inputs = petals.features, .classes = petals.targets})},
                       {"iris_loss.svg", loss_picture(run.history)},
                       {"blocks.svg", network_picture(reader)}});
    return saved ? 0 : 1;
}
