// One call of each feature, for toolchains that build nothing else.
#include <ctnn/ctnn.hpp>
#include <ctnn/io/header.hpp>
#include <ctnn/io/pictures.hpp>

constexpr ctnn::sample<2, 1> table[] = {{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}};
constexpr auto start = ctnn::mlp<2, 4, 1>::random(1);
constexpr ctnn::training recipe{.epochs = 100, .optimizer = ctnn::adam{.rate = 0.2}};
constexpr auto net = ctnn::trained<start, table, recipe>;
constexpr auto claim = ctnn::for_all(ctnn::box<2>{.lower = {0, 0.99F}, .upper = {0.01F, 1}}, ctnn::out<0> > 0.5F);
static_assert(ctnn::proved<net, claim>);

int main() {
    const auto in_int8 = ctnn::quantize(net, table);
    ctnn::stream live{ctnn::network<ctnn::input<3, 2>, ctnn::gru<2>>::random(1)};
    const auto first = live({1, 0});
    return ctnn::train(start, table, recipe).network == net && ctnn::accuracy(in_int8, table) == 1 &&
                   ctnn::prove(net, claim).verdict == ctnn::verdict::holds && live({1, 0}) != first &&
                   ctnn::write_header("in_int8.hpp", "in_int8", in_int8) && ctnn::network_picture(net).save("net.svg")
               ? 0
               : 1;
}
