// Checks that every peer gives ctnn's outputs, times every entry, and prints the table.
// Cores may be shared, so a figure is CPU time, and the least of many short repetitions in random order.
#include "entries.hpp"
#include "table.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

namespace bench {
namespace {

/// Single calls take turns among so few inputs that these leave the cache to the weights.
constexpr std::size_t call_rows = 4;

struct workspace {
    explicit workspace(const subject& network)
        : inputs(sample_inputs(network.inputs)), outputs(batch_size * network.outputs) {}

    std::vector<float> inputs, outputs;
};

std::vector<float> outputs_of(const entry& one) {
    workspace space(one.network);
    one.way->reset();
    for (std::size_t row = 0; row < (one.kind == task::batch ? 1 : call_rows); ++row) {
        one.way->run(&space.inputs[row * one.network.inputs], &space.outputs[row * one.network.outputs]);
    }
    return space.outputs;
}

bool agrees_with_ctnn(const entry& one) {
    const auto ours = std::ranges::find_if(
        entries(), [&](const entry& other) { return other.side == "ctnn" && row_name(other) == row_name(one); });
    if (ours == entries().end()) {
        return false;
    }
    // FANN keeps its slopes away from zero, so its training strays a little.
    const float tolerance = one.kind == task::int8                          ? 0.1F
                            : one.kind == task::train && one.side == "FANN" ? 5e-3F
                                                                            : 1e-4F;
    return std::ranges::equal(outputs_of(one), outputs_of(*ours), [=](float given, float wanted) {
        return std::abs(given - wanted) <= tolerance * (1 + std::abs(wanted));
    });
}

std::size_t samples_in_a_call(task kind) {
    return kind == task::batch ? batch_size : kind == task::train ? batch_size * training_epochs : 1;
}

void time(benchmark::State& state, const entry& one) {
    workspace space(one.network);
    runner& way = *one.way;
    const float* const inputs = space.inputs.data();
    float* const outputs = space.outputs.data();
    const std::size_t stride = samples_in_a_call(one.kind) == 1 ? one.network.inputs : 0;
    std::size_t turn = 0;
    if (one.kind == task::independent) {
        for ([[maybe_unused]] const auto iteration : state) {
            way.run(inputs + (++turn % call_rows * stride), outputs);
        }
        return;
    }
    // The next input's address depends on the outputs, by way of a zero that the compiler cannot see.
    const volatile std::uint32_t hidden_zero = 0;
    const std::uint32_t zero = hidden_zero;
    const float* const last = outputs + one.network.outputs - 1;
    for ([[maybe_unused]] const auto iteration : state) {
        const std::uint32_t wait =
            (std::bit_cast<std::uint32_t>(*outputs) | std::bit_cast<std::uint32_t>(*last)) & zero;
        way.run(inputs + (++turn % call_rows * stride) + wait, outputs);
    }
}

/// How many calls fill `seconds` of CPU time. Google Benchmark's own estimate settles for a single call if the process
/// is descheduled during it, and every repetition then measures little but the clock.
benchmark::IterationCount calls_in(double seconds, const entry& one) {
    workspace space(one.network);
    const auto duration_of = [&](benchmark::IterationCount calls) {
        const std::clock_t start = std::clock();
        for (; calls > 0; --calls) {
            one.way->run(space.inputs.data(), space.outputs.data());
        }
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    benchmark::IterationCount calls = 1;
    while (std::min(duration_of(calls), duration_of(calls)) < seconds) {
        calls *= 2;
    }
    return calls;
}

/// Each benchmark is named by its entry's index.
struct collector : benchmark::BenchmarkReporter {
    table results, limits;

    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                const entry& one = entries()[std::stoul(run.run_name.function_name)];
                (one.kind == task::limits ? limits : results)
                    .add(one, run.GetAdjustedCPUTime() / static_cast<double>(samples_in_a_call(one.kind)));
            }
        }
    }
};

int run(char* program, const std::regex& filter, bool quick) {
    for (std::size_t i = 0; i < entries().size(); ++i) {
        const entry& one = entries()[i];
        if (!std::regex_search(row_name(one), filter)) {
            continue;
        }
        if (one.kind != task::limits && !agrees_with_ctnn(one)) {
            std::fprintf(stderr, "%s: %s does not give ctnn's outputs\n", row_name(one).c_str(), one.side.c_str());
            return 1;
        }
        benchmark::RegisterBenchmark(std::to_string(i).c_str(), [&one](benchmark::State& state) { time(state, one); })
            ->Iterations(calls_in(quick ? 0.001 : 0.002, one))
            ->Repetitions(quick ? 7 : 40);
    }

    std::string interleave = "--benchmark_enable_random_interleaving=true";
    char* arguments[] = {program, interleave.data()};
    int count = 2;
    benchmark::Initialize(&count, arguments);
    collector reporter;
    if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) {
        return 1;
    }
    reporter.results.print();
    reporter.limits.print();
    return 0;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    bool quick = false;
    std::string filter;
    for (const std::string_view argument : std::vector(argv + 1, argv + argc)) {
        if (argument == "--quick") {
            quick = true;
        } else if (argument.starts_with('-') || !filter.empty()) {
            std::fprintf(stderr, "Usage: %s [--quick] [REGEX over a row's task and network]\n", argv[0]);
            return 2;
        } else {
            filter = argument;
        }
    }
    try {
        return bench::run(argv[0], std::regex(filter), quick);
    } catch (const std::regex_error& error) {
        std::fprintf(stderr, "The filter '%s' is not a regular expression: %s\n", filter.c_str(), error.what());
        return 2;
    }
}
