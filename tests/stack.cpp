// Networks of the largest stated size, on the stacks that programs and their threads really have.
#include "catch.hpp"
#include "small_stack.hpp"

#include <ctnn/ctnn.hpp>

#include <memory>
#include <vector>

using namespace ctnn;

namespace {

using large = network<input<784>, dense<320, relu>, dense<150, relu>, dense<10>>;
using image = network<input<1, 96, 96>, conv<16, sliding{.size = 3, .same = true}, relu>, global_average_pool>;

/// The result of `make` is built where it will lie.
auto on_heap(const auto& make) {
    return std::unique_ptr<decltype(make())>(new auto(make())); // NOLINT(modernize-make-unique): that would copy it
}

template <class Net>
void check_on_a_thread() {
    const auto net = on_heap([] { return Net::random(1); });
    const std::vector<sample<Net::input_size, Net::output_size>> rows(20);
    const std::vector<typename Net::input_type> inputs(20, {1, 2, 3});
    std::vector<typename Net::output_type> outputs(20);
    bool right = false;
    REQUIRE(on_stack_of(512, [&] {
        right = net->predict(inputs, outputs) && outputs[19] == (*net)(inputs[0]) && mean_loss(*net, rows) >= 0;
        const training recipe{.epochs = 1, .optimizer = adam{}};
        right = right && *on_heap([&] { return train(*net, std::span(rows).first(2), recipe); });
        right = right && on_heap([&] { return gradient(*net, rows[0]); })->loss >= 0;
        right = right && on_heap([&] { return standardized(*net, rows); })->depth == Net::depth + 1;
        if constexpr (std::is_same_v<Net, large>) {
            right = right && prove(*net, stays_finite(box_around(inputs[0], 0.01))).verdict == verdict::holds;
        }
    }));
    CHECK(right);
}

} // namespace

TEST_CASE("300,000 parameters are trained on a stack of 8 MB") {
    const std::vector<sample<784, 10>> rows(4);
    bool trained = false;
    REQUIRE(on_stack_of(8192, [&] {
        const auto run = train(large::random(1), rows, training{.epochs = 1, .optimizer = adam{}});
        trained = static_cast<bool>(run);
    }));
    CHECK(trained);
}

TEST_CASE("512 KB of stack serve a network that lives elsewhere") {
    check_on_a_thread<large>();
    check_on_a_thread<image>();
}
