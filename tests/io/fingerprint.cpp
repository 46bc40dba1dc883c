// What ties a verdict of `ctnn_verify()` to its network and claim. tests/package has the whole build.
#include "catch.hpp"

#include <ctnn/ctnn.hpp>
#include <ctnn/io/fingerprint.hpp>

#include <string>

using namespace ctnn;

namespace {

template <class Proved, class Built, class Type = typename decltype(Proved::value)::net_type>
std::string complaint() {
    constexpr meta::sentence said =
        detail::verdict_complaint<Built, Type>("safe", detail::fingerprint_of<Proved>::value);
    return said.data();
}

template <float Weight, float Upper = 1.F, double Limit = 2.0, class Activation = relu>
struct neuron {
    static constexpr detail::proof_subject value{
        network<input<1>, dense<1, Activation>>{{.weights = {{Weight}}, .biases = {0}}},
        for_all(box<1>{{0}, {Upper}}, out<0> < Limit)};
};

/// Its last parameter lies in a second part.
template <float Last>
struct wide {
    static constexpr detail::proof_subject value{[] {
                                                     network<input<1>, dense<250>, dense<200>, dense<1>> net;
                                                     auto last = net.layer<2>();
                                                     last.biases[0] = Last;
                                                     net.set_layer<2>(last);
                                                     return net;
                                                 }(),
                                                 stays_finite(box<1>{{0}, {1}})};
};

template <float Weight>
struct in_int8 {
    static constexpr sample<2, 1> rows[] = {{{0, 1}, {0}}, {{1, 0}, {0}}, {{1, 1}, {0}}};
    static constexpr detail::proof_subject value{
        quantize(network<input<2>, dense<1>>{{.weights = {{1, Weight}}, .biases = {0}}}, rows),
        stays_finite(box<2>{{0, 0}, {1, 1}})};
};

} // namespace

TEST_CASE("a verdict is refused beside another network or claim") {
    using proved = neuron<1.F>;
    CHECK(complaint<proved, proved>().empty());
    CHECK_THAT((complaint<proved, neuron<1.0000001F>>()), ContainsSubstring("proved safe for other parameters"));
    CHECK_THAT((complaint<wide<0.F>, wide<1.F>>()), ContainsSubstring("other parameters"));
    CHECK_THAT((complaint<proved, neuron<1.F, 1.5F>>()), ContainsSubstring("another claim"));
    CHECK_THAT((complaint<proved, neuron<1.F, 1.F, 0.5>>()), ContainsSubstring("another claim"));
    CHECK_THAT((complaint<proved, neuron<1.F, 1.F, 2.0, linear>>()), ContainsSubstring("other layers"));

    // As if an `#if` had changed a user's layer, so that the types agree.
    CHECK_THAT((complaint<neuron<-1.F>, neuron<-1.F, 1.F, 2.0, linear>, network<input<1>, dense<1>>>()),
               ContainsSubstring("other outputs"));
}

TEST_CASE("a verdict on an int8 network is tied to its fields") {
    CHECK(complaint<in_int8<0.5F>, in_int8<0.5F>>().empty());
    CHECK_THAT((complaint<in_int8<0.5F>, in_int8<0.6F>>()), ContainsSubstring("other parameters"));
}
