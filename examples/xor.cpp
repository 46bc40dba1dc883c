// XOR by hand. No single neuron can compute it, but two layers can: it is (a OR b) AND (a NAND b).
// Given a folder, it also draws that network and one that learns XOR, and writes a page to play with them.
#include "save_all.hpp"
#include "xor_page.hpp"

#include <ctnn/ctnn.hpp>
#include <ctnn/io/pictures.hpp>

#include <cstdio>
#include <string>
#include <vector>

using namespace ctnn;

// One row of weights for each neuron: OR and NAND, then AND.
constexpr mlp<2, 2, 1> by_hand{{.weights = {{20, 20}, {-20, -20}}, .biases = {-10, 30}},
                               {.weights = {{20, 20}}, .biases = {-30}}};

constexpr sample<2, 1> truth_table[] = {{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}};

// If this file compiles, the network is right.
static_assert(accuracy(by_hand, truth_table) == 1);

void print_every_neuron() {
    std::puts("XOR, with each neuron's weighted sum -> activation");
    std::puts("a b            OR                     NAND                  AND (output)");
    for (const auto& row : truth_table) {
        const auto seen = trace(by_hand, row.input);
        std::printf("%.0f %.0f", row.input[0], row.input[1]);
        const auto show = [](const auto& layer) {
            for (std::size_t neuron = 0; neuron < layer.sums.size(); ++neuron) {
                std::printf("   %8.4f -> %.7f", layer.sums[neuron], layer.activations[neuron]);
            }
        };
        show(seen.layer<0>());
        show(seen.layer<1>());
        std::puts("");
    }
}

example::scene signal_for(const sample<2, 1>& row) {
    const auto [a, b] = row.input;
    const std::string question = io::short_number(a) + " XOR " + io::short_number(b);
    const auto output = by_hand(row.input);
    const std::string answer = std::to_string(class_of(output));
    return {trace_picture(by_hand, row.input,
                          {.title = question, .inputs = {"a", "b"}, .hidden = {"OR", "NAND"}, .outputs = {"AND"}}),
            "The output is " + io::short_number(output[0], 5) + ", or nearly " + answer + ". So " + question + " is " +
                answer + '.'};
}

// Training is repeatable to the bit, so a short run is the beginning of a long one.
auto learn_for(std::size_t epochs) {
    return train(mlp<2, 4, 1>::random(1), truth_table, training{.epochs = epochs, .optimizer = sgd{.rate = 2}});
}

example::scene boundary_after(std::size_t epochs) {
    const auto near = [](std::size_t row) { return keeps_class(truth_table[row], 0.1); };
    const auto net = learn_for(epochs).network;
    return {boundary_picture(
                net, truth_table, near(0) && near(1) && near(2) && near(3),
                {.title = "XOR after " + io::count_of(epochs, "epoch"), .inputs = {"a", "b"}, .classes = {"0", "1"}}),
            "Epoch " + std::to_string(epochs) + ": the loss is " + io::short_number(mean_loss(net, truth_table)) +
                ", with " + std::to_string(confusion_matrix(net, truth_table).correct) + " of 4 rows right."};
}

bool write_pictures(const char* folder) {
    std::vector<example::scene> signals;
    for (const auto& row : truth_table) {
        signals.push_back(signal_for(row));
    }
    constexpr std::size_t last_epoch = 2000;
    std::vector<example::scene> boundaries;
    for (std::size_t epoch = 0; epoch <= last_epoch; epoch += epoch < 600 ? 20 : 200) { // Most happens early.
        boundaries.push_back(boundary_after(epoch));
    }
    const picture loss = loss_picture(learn_for(last_epoch).history, "Learning XOR");

    std::puts("\nPictures, and a page to open in a browser:");
    return example::save_all(folder, {{"xor_network.svg", signals[1].picture},
                                      {"xor_boundary.svg", boundaries.back().picture},
                                      {"xor_loss.svg", loss},
                                      {"xor.html", {example::xor_page(signals, boundaries, loss)}}});
}

int main(int count, char** arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        std::fputs("Usage: xor [FOLDER]   (where to write the pictures and the page)\n", stderr);
        return 2;
    }
    print_every_neuron();
    return count == 1 || write_pictures(arguments[1]) ? 0 : 1;
}
