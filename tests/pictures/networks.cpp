#include "../io/every_layer.hpp"
#include "doubled.hpp"
#include "reading.hpp"

#include <limits>
#include <locale>
#include <utility>

using namespace ctnn;
using namespace reading;

namespace {

// No two parameters are alike, so one in the wrong place shows.
constexpr network<input<2>, dense<2, relu>, dense<1>> tiny{{.weights = {{1, 2}, {-3, 4}}, .biases = {0.5, -6}},
                                                           {.weights = {{7, 8}}, .biases = {-9}}};

using residual = network<input<4>, named<"x", dense<8, relu>>, dense<8>, add<"x">, frozen<dense<2, tanh_>>>;

/// A layer whose argument `write_header` could not spell.
struct flavour {};
template <flavour>
struct home_made : dense<2> {};

/// Every other layer adds the input again.
template <std::size_t... I>
auto ladder(std::index_sequence<I...>) -> network<input<2>, std::conditional_t<I % 2 == 0, relu, add<"input">>...>;

} // namespace

TEST_CASE("a small network shows each weight, bias, sum and activation") {
    const picture alone = kept("tiny", network_picture(tiny));
    CHECK(texts(alone, "weight") == strings{"+1", "+2", "-3", "+4", "+7", "+8"});
    CHECK(texts(alone, "bias") == strings{"bias 0.5", "bias -6", "bias -9"});
    CHECK(texts(alone, "activation").empty());

    // 2 + 2 + 0.5 = 4.5, -6 + 4 - 6 = -8, and 7 * 4.5 - 9 = 22.5.
    const picture traced = kept("tiny_traced", trace_picture(tiny, {2, 1}));
    CHECK(texts(traced, "sum") == strings{"Σ 4.5", "Σ -8", "Σ 22.5"});
    CHECK(texts(traced, "activation") == strings{"2", "1", "4.5", "0", "22.5"});
}

TEST_CASE("neurons are drawn up to the documented limits") {
    using widest = network<input<12>, input_scaling<>, dense<5>, relu, dropout<>, dense<8>, softmax>;
    const picture drawn = kept("widest", trace_picture(widest::random(1), widest::input_type{-1e-5F, 3e20F}));
    CHECK(texts(drawn, "weight").size() == 12 + 60 + 40);
    CHECK(texts(kept("densest", network_picture(mlp<8, 8, 1>::random(1))), "weight").size() == 72);
    CHECK(texts(network_picture(mlp<5, 13>::random(1)), "weight").empty());
    CHECK(texts(network_picture(mlp<9, 8>::random(1)), "weight").empty());
}

TEST_CASE("a graph is drawn as blocks, with an arrow for what skips") {
    const picture drawn = kept("residual", network_picture(residual::random(1)));
    CHECK(texts(drawn, "bold") == strings{"input", "x: dense relu", "dense", "add", "dense tanh, frozen"});
    CHECK(texts(drawn, "ink end") == strings{"4", "8", "8", "8", "2"});
    CHECK(says(drawn, "72 parameters"));

    const auto arrow = corners(drawn, "skip\"");
    const auto block_at = [](io::svg::point at) { return static_cast<int>(at.y / io::svg::block_pitch); };
    CHECK(block_at(arrow.front()) == 1);
    CHECK(block_at(arrow.back()) == 3);
}

TEST_CASE("skips share a lane only if they do not overlap") {
    io::network_outline layers(8);
    layers[3].reads = {1};
    layers[5].reads = {3};
    layers[6].reads = {0};
    layers[7].reads = {4};
    std::vector<std::size_t> lane_of(8);
    for (const io::svg::skip& one : io::svg::skips_of(layers)) {
        lane_of[one.source] = one.lane + 1;
    }
    CHECK(lane_of == std::vector<std::size_t>{2, 1, 0, 1, 3, 0, 0, 0});
}

TEST_CASE("any layer can be drawn") {
    const auto net = stored::every_layer<double>::random(1);
    const picture drawn = kept("every_layer", trace_picture(net, decltype(net)::input_type{1, -2, 3}));
    for (const char* title : {"the &quot;image&quot;: input", "conv leaky_relu", "gru, tied to 11", "rnn", "polynomial",
                              "y: dense softsign", "softmax"}) {
        INFO(title);
        CHECK(says(drawn, title));
    }
    CHECK(says(drawn, "2x4x4"));
    CHECK(says(drawn, "-2 to 3"));
}

TEST_CASE("a user's layer is drawn by what it states, which an heir with another forward does not inherit") {
    const picture stated = network_picture(network<input<2>, home_made<flavour{}>>{});
    CHECK(says(stated, "home_made"));
    CHECK(texts(stated, "weight").size() == 4);
    CHECK(texts(network_picture(network<input<2>, doubled>{}), "bold") == strings{"input", "doubled"});
}

TEST_CASE("a nested network is drawn as its layers") {
    constexpr network<input<2>, decltype(tiny)> outer{tiny};
    CHECK(trace_picture(outer, {2, 1}).svg == trace_picture(tiny, {2, 1}).svg);
}

TEST_CASE("a network of 300 layers is drawn whole") {
    using deep = decltype(ladder(std::make_index_sequence<300>{}));
    const picture drawn = kept("deep", trace_picture(deep{}, {1, 2}));
    CHECK(texts(drawn, "bold").size() == 301);
    CHECK(says(drawn, "151 to 302"));
}

TEST_CASE("numbers that are not finite are written out") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    auto broken = tiny;
    broken.set_layer<1>({.weights = {{nan, -infinity}}, .biases = {infinity}});
    const picture drawn = kept("broken", trace_picture(broken, {2, 1}));
    CHECK(texts(drawn, "weight") == strings{"+1", "+2", "-3", "+4", "NaN", "-inf"});
    CHECK(texts(drawn, "activation").back() == "NaN");
    CHECK(
        says(kept("broken_blocks", trace_picture(residual::random(1), {1, nan, 2, infinity})), "1 to 2, 2 not finite"));
}

TEST_CASE("labels stay text") {
    const picture drawn = kept("labels", network_picture(tiny, {.title = "\"><script>alert(1)</script>",
                                                                .inputs = {"a&b\n\x1b", std::string(100'000, 'W')},
                                                                .hidden = {"]]><!--", "日本語のラベルです", "surplus"},
                                                                .outputs = std::array<const char*, 1>{nullptr}}));
    CHECK(texts(drawn).front() == "&quot;&gt;&lt;script&gt;alert(1)&lt;/script&gt;");
    CHECK(lines_with(drawn, {"<script"}).empty());
    CHECK(says(drawn, "a&amp;b��"));
    CHECK(says(drawn, std::string(23, 'W') + "…"));
    CHECK(says(drawn, "日本語のラ…"));
    CHECK(!says(drawn, "surplus"));
}

TEST_CASE("what is not a printable character becomes U+FFFD") {
    CHECK(io::printable("é€😀") == "é€😀");
    CHECK(io::printable(std::string("a\0b", 3)) == "a�b");
    CHECK(io::printable("\x80|\xFF|\xC3|\xE2\x82") == "�|�|�|��");         // Stray and missing bytes.
    CHECK(io::printable("\xC0\xBC|\xE0\x80\xBC") == "�|�");                // '<' in more bytes than it needs.
    CHECK(io::printable("\xED\xA0\x80|\xF4\x90\x80\x80") == "�|�");        // A surrogate, and U+110000.
    CHECK(io::printable("\xEF\xBF\xBF|\xC2\x9B|\xE2\x80\xA8") == "�|�|�"); // U+FFFF, and two controls.
}

TEST_CASE("the locale changes nothing") {
    struct continental : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\1"; }
    };
    const auto everything = [] { return trace_picture(tiny, {2000, 0.5}).svg + summary(residual{}); };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new continental));
    const std::string abroad = everything();
    std::locale::global(before);
    CHECK(abroad == everything());
}

TEST_CASE("saving says why it failed") {
    CHECK_THAT(network_picture(tiny).save(KEPT_FOLDER "/missing/a.svg").error, ContainsSubstring("No such file"));
    const picture undrawn{.error = "no reason"};
    CHECK(undrawn.save(KEPT_FOLDER "/undrawn.svg").error == "cannot write " KEPT_FOLDER "/undrawn.svg: no reason");
    CHECK(!std::filesystem::exists(KEPT_FOLDER "/undrawn.svg"));
}

TEST_CASE("a summary counts each layer") {
    using reader =
        basic_network<double, input<64>, named<"x", dense<64, relu>>, tied<"x", dense<64>>, add<"x">, dense<10>>;
    CHECK(summary(reader{}).starts_with("   layer             reads  output  parameters   bytes  multiply-adds\n"
                                        "0  input                    64               0       0              0\n"
                                        "1  x: dense relu     0      64           4,160  33,280          4,096\n"
                                        "2  dense, tied to 1  1      64               0       0          4,096\n"
                                        "3  add               2,1    64               0       0              0\n"
                                        "4  dense             3      10             650   5,200            640\n"
                                        "   total                                 4,810  38,480          8,832\n"));
}

TEST_CASE("an int8 summary accounts for every byte") {
    using small = int8_network<network<input<64>, dense<32, relu>, dense<10>>>;
    std::istringstream table(summary(small{}));
    std::vector<std::size_t> bytes;
    std::string line;
    std::getline(table, line);
    const std::size_t end = line.find("bytes") + 5;
    while (std::getline(table, line) && !line.starts_with("A call")) {
        std::string cell = line.substr(end - 6, 6);
        std::erase(cell, ',');
        bytes.push_back(std::stoul(cell));
    }
    REQUIRE(bytes.size() == 5); // The input, two layers, the encodings and the total.
    CHECK(bytes[4] == sizeof(small));
    CHECK(bytes[0] + bytes[1] + bytes[2] + bytes[3] == bytes[4]);
    CHECK(bytes[1] >= 64UL * 32); // A byte a weight, and some more for each neuron.
    CHECK(bytes[1] <= (64UL + 16) * 32);
    CHECK(bytes[3] == 600);
}

TEST_CASE("in int8, a sparse layer's line counts its zeros, as the total does") {
    using packed = network<input<7>, sparse<11, kept_blocks<2, 0b101>>>;
    const std::string text = summary(int8_network<packed>{});
    const std::size_t line_end = text.find('\n', text.find("sparse"));
    CHECK(text.substr(line_end - 3, 3) == " 77");
}
