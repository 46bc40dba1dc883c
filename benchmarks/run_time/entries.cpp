#include "entries.hpp"

#include <utility>

namespace bench {
namespace {

class row_by_row : public runner {
public:
    row_by_row(std::shared_ptr<runner> call, subject network) : call_(std::move(call)), network_(std::move(network)) {}

    void run(const float* input, float* output) override {
        for (std::size_t row = 0; row < batch_size; ++row) {
            call_->run(input + (row * network_.inputs), output + (row * network_.outputs));
        }
    }

private:
    std::shared_ptr<runner> call_;
    subject network_;
};

void share(task kind, const subject& network, const std::string& side, const std::shared_ptr<runner>& way) {
    entries().push_back({kind, network, side, way});
    if (side == "ctnn" && (kind == task::chain || kind == task::stream)) {
        entries().push_back({task::limits, network, side, way});
    }
}

} // namespace

std::vector<float> sample_inputs(std::size_t width) {
    std::vector<float> numbers(batch_size * width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = noise(i);
    }
    return numbers;
}

std::vector<float> sample_targets(std::size_t width) {
    std::vector<float> numbers = sample_inputs(width);
    for (float& number : numbers) {
        number = 0.5F + (number / 4); // Within a sigmoid's reach.
    }
    return numbers;
}

std::vector<entry>& entries() {
    static std::vector<entry> all;
    return all;
}

void enter(task kind, const subject& network, const std::string& side, runner* owned) {
    share(kind, network, side, std::shared_ptr<runner>(owned));
}

void enter_call(const subject& network, const std::string& side, runner* owned) {
    const std::shared_ptr<runner> call(owned);
    share(task::chain, network, side, call);
    share(task::independent, network, side, call);
    if (side != "ctnn") { // Its batch is `predict` alone.
        enter(task::batch, network, side, new row_by_row(call, network));
    }
}

} // namespace bench
