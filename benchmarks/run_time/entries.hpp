// How a side, which is ctnn or a peer, enters the benchmark. Each side is a source file that registers its runners.
#pragma once

#include "shapes.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t batch_size = 192;

/// A training run is per-sample descent on half the squared error, over `batch_size` rows in order.
inline constexpr std::size_t training_epochs = 5;
inline constexpr float training_rate = 0x1p-7F;

/// `batch_size` rows of `width` numbers, the same for every side.
std::vector<float> sample_inputs(std::size_t width);
std::vector<float> sample_targets(std::size_t width);

enum class task {
    chain,       ///< One sample a call, whose input waits for the last output.
    independent, ///< The same calls, free to overlap.
    batch,       ///< `batch_size` samples a call.
    stream,      ///< As `chain`, with state.
    conv,        ///< As `chain`.
    train,       ///< A call trains from the first weights, then gives the output for its input.
    pruned,      ///< As `chain`, as are the rest.
    int8,
    imported,
    limits, ///< ctnn's `chain` or `stream` beside what the processor allows it.
};

/// One network in one library. It is called through a pointer, so no side's work can be hoisted or dropped.
/// It begins on a cache line, so that no side's time depends on where the heap put it.
struct alignas(64) runner {
    virtual ~runner() = default;
    virtual void run(const float* input, float* output) = 0;
    virtual void reset() {}
};

struct subject {
    std::string name;
    std::size_t inputs, outputs, parameters;
};

template <class Shape>
subject subject_of() {
    return {Shape::name(), Shape::inputs, Shape::outputs, Shape::parameters().size()};
}

/// Of one of the `pruned_stacks`, zeros included: the peers run it as a dense network.
std::vector<float> pruned_parameters(const subject& network);

struct entry {
    task kind;
    subject network;
    std::string side; ///< A side may enter a row in several ways, and its fastest counts.
    std::shared_ptr<runner> way;
};

std::vector<entry>& entries();

void enter(task kind, const subject& network, const std::string& side, runner* owned);

/// Enters a single call in every row that it can serve: as a chain, as independent calls, and in a loop as a batch.
void enter_call(const subject& network, const std::string& side, runner* owned);

/// `const registration name{[] { enter(...); }};` runs before `main`.
struct registration {
    explicit registration(void (*enter_all)()) { enter_all(); }
};

} // namespace bench
