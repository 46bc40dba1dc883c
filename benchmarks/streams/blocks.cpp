// The time that a stream takes for a sample, in blocks and one sample a call. docs/streams.md has the figures.
#include <ctnn/ctnn.hpp>

#if __has_include(<wavenet.hpp>)
#include <wavenet.hpp>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace {

using namespace ctnn;

constexpr std::size_t samples = 2048;
constexpr int repetitions = 40;

/// Prints the least nanoseconds a sample, for each length of a block.
template <class Net>
void time_blocks(const std::string& name, const Net& net) {
    const auto live = std::make_unique<stream<const Net&>>(net);
    math::random_numbers random(1);
    std::vector<std::array<float, 1>> inputs(samples);
    std::vector<std::array<float, 1>> outputs(samples);
    std::ranges::generate(inputs, [&] { return std::array{random.uniform(0.5F)}; });

    std::printf("| %s |", name.c_str());
    for (const std::size_t length : {64U, 1U}) {
        auto least = std::chrono::steady_clock::duration::max();
        for (int repetition = 0; repetition < repetitions; ++repetition) {
            const auto start = std::chrono::steady_clock::now();
            for (std::size_t first = 0; first < samples; first += length) {
                live->predict(std::span(inputs).subspan(first, length), std::span(outputs).subspan(first, length));
            }
            asm volatile("" : : "r"(outputs.data()) : "memory");
            least = std::min(least, std::chrono::steady_clock::now() - start);
        }
        std::printf(" %.0f |", std::chrono::duration<double, std::nano>(least).count() / samples);
    }
    std::puts("");
}

template <template <std::size_t> class Cell, std::size_t... Width>
void time_cells(const std::string& name) {
    (time_blocks(name + ' ' + std::to_string(Width), network<input<1, 1>, Cell<Width>, dense<1>>::random(1)), ...);
}

} // namespace

int main() {
    std::puts("| Model | Blocks of 64, ns | One sample a call, ns |\n|---|--:|--:|");
#if __has_include(<wavenet.hpp>)
    time_blocks("WaveNet", wavenet);
#else
    std::puts("| WaveNet | Skipped: CTNN_REAL_MODELS is not set | |");
#endif
    time_cells<gru, 8, 12, 16, 24, 32, 40, 64>("GRU");
    time_cells<lstm, 8, 12, 16, 24, 32, 40, 64>("LSTM");
}
