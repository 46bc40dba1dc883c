// The cross compiler learns Fisher's irises, proves a claim about what it learned, and makes an int8 copy.
// The chip gets the weights, in flash, and the code that runs them.
#include <ctnn/ctnn.hpp>

#include "board.hpp"
#include "iris.hpp" // Written by ctnn_import() from data/iris.csv.

using namespace ctnn;

constexpr auto parts = stratified_split<30>(iris);
constexpr auto start = standardized(mlp<4, 6, 3>::random(1), parts.training);
constexpr training recipe{.epochs = 20, .optimizer = sgd{.rate = 0.5}};
constexpr auto classifier = trained<start, parts.training, recipe>;
constexpr auto in_int8 = quantize(classifier, parts.training);
static_assert(accuracy(classifier, parts.validation) >= 0.9 && accuracy(in_int8, parts.validation) >= 0.9);

// Short petals mean setosa, for every float in the box, in both networks.
constexpr box<4> short_petals{.lower = {4.5, 3, 1, 0.1F}, .upper = {5.5, 4, 1.8F, 0.5}};
constexpr auto setosa = for_all(short_petals, out<0> > out<1> && out<0> > out<2>);
static_assert(proved<classifier, setosa> && proved<in_int8, setosa>);

// The budget.
static_assert(classifier.weight_bytes <= 256 && classifier.working_bytes <= 1024 && classifier.multiply_adds <= 50);
static_assert(sizeof classifier == classifier.weight_bytes);

/// The int8 network works here, and not on the stack.
workspace<decltype(in_int8)> memory;

constexpr auto species = iris.targets;

/// Stands in for a sensor. It is volatile, so the chip has to do the work.
volatile float millimetres[3][4] = {{51, 35, 14, 2}, {57, 28, 41, 13}, {65, 30, 58, 22}};

int firmware_main() {
    int mistakes = 0;
    for (std::size_t kind = 0; kind < 3; ++kind) {
        const auto& seen = millimetres[kind];
        const std::array flower{seen[0] / 10, seen[1] / 10, seen[2] / 10, seen[3] / 10};
        const std::size_t by_floats = class_of(classifier(flower));
        const std::size_t by_bytes = class_of(in_int8(flower, memory));
        board::print_line("A petal of ", static_cast<int>(seen[2]), " mm: ", species[by_floats], ", and in int8 ",
                          species[by_bytes]);
        mistakes += by_floats == kind && by_bytes == kind ? 0 : 1;
    }
    return mistakes;
}
