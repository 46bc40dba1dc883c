// What the header says for a given model and options.
#include "text_model.hpp"

#include <cstdlib>
#include <iostream>

using namespace text_model;

TEST_CASE("a header is its topology, then its weights to the bit") {
    const auto model = parsed(R"((float[N, 2] x) => (float[N, 2] y)
        <float[2, 2] w = {0.1, -0.0, 1.17549435e-38, 3.4028234e38}, float[2] b = {1.0, 16777216.0}>
        { product = MatMul(x, w)  sum = Add(product, b)  y = Relu(sum) })");
    CHECK_THAT(imported(model), Catch::Matchers::EndsWith(R"(
inline constexpr ctnn::basic_network<
    float,
    ctnn::input<2>,
    ctnn::dense<2, ctnn::relu>>
net{
    ctnn::stored_tables{},
    // Layer 1: dense
    {{0.1F, -0.0F},
     {1.1754944e-38F, 3.4028235e+38F},
     {1.0F, 16777216.0F}},
};
)"));
}

TEST_CASE("the same model gives the same bytes") {
    for (const auto& folder : fs::directory_iterator(corpus / "models")) {
        const std::string first = imported(folder.path() / "model.onnx");
        CHECK((first.starts_with("//") && first == imported(folder.path() / "model.onnx")));
    }
}

TEST_CASE("attributes that became inputs mean the same") {
    const std::string ports = "(float[1, 4] x) => (float[1, 2] y)";
    const std::string old = imported(parsed(
        ports + "{ c = Clip<min = -1.0, max = 2.0>(x)  y = Slice<starts = [1], ends = [3], axes = [1]>(c) }", 9));
    CHECK_THAT(old, ContainsSubstring("clip<-1.0, 2.0>,\n    ctnn::slice<0, 1, 3>>"));
    CHECK(old ==
          imported(parsed(ports + R"(<float low = {-1.0}, float high = {2.0}, int64[1] one = {1}, int64[1] end = {3}>
        { c = Clip(x, low, high)  y = Slice(c, one, end, one) })",
                          13)));
}

TEST_CASE("softmax takes the axes from its own on as one, until opset 13") {
    const std::string graph = "(float[1, 2, 3] x) => (float[1, 2, 3] y) { y = Softmax<axis = 1>(x) }";
    CHECK_THAT(imported(parsed(graph, 11)), ContainsSubstring("input<6>,\n    ctnn::softmax>"));
    CHECK_THAT(imported(parsed(graph, 13)), ContainsSubstring("input<2, 3>,\n    ctnn::softmax_along<0>>"));
}

TEST_CASE("a formula that only resembles a known function is kept as it is") {
    const auto with_half = [](const std::string& half) {
        return imported(
            parsed("(float[3] x) => (float[3] y) <float root = {1.4142135}, float one = {1.0}, float half = {" + half +
                   "}> { u = Div(x, root)  e = Erf(u)  g = Add(e, one)  h = Mul(half, x)  y = Mul(h, g) }"));
    };
    CHECK_THAT(with_half("0.5"), ContainsSubstring("input<3>,\n    ctnn::gelu>"));
    CHECK_THAT(with_half("0.5001"), ContainsSubstring("erf_"));
}

TEST_CASE("a batch norm subtracts a mean that would cancel in its shift") {
    const auto with_mean = [](const std::string& mean) {
        return imported(parsed(R"((float[1, 2] x) => (float[1, 2] y)
            <float[2] scale = {2.0, 3.0}, float[2] bias = {0.5, 0.25}, float[2] variance = {1.0, 4.0},
             float[2] mean = {1.0, )" +
                               mean + "}> { y = BatchNormalization(x, scale, bias, mean, variance) }"));
    };
    CHECK_THAT(with_mean("500.0"), ContainsSubstring("input<2>,\n    ctnn::scale_shift<0>>"));
    CHECK_THAT(with_mean("20240132.0"), ContainsSubstring("subtract_constant<2>>,\n    ctnn::scale_shift<0>>") &&
                                            ContainsSubstring("{1.0F, 20240132.0F}") &&
                                            ContainsSubstring("{0.5F, 0.25F}"));
}

TEST_CASE("a dynamic axis is the batch, or needs a length") {
    const auto model = parsed("(float[steps, batch_size, 3] x) => (float[steps, batch_size, 3] y) { y = Relu(x) }");
    CHECK_THAT(imported(model), is_refused_for("pass --dim \"steps=LENGTH\""));
    CHECK_THAT(imported(model, {.dimensions = {"steps=5"}}), ContainsSubstring("input<5, 3>"));
    CHECK_THAT(imported(model, {.dimensions = {"steps=5", "batch_size=2"}}), ContainsSubstring("input<5, 2, 3>"));
    CHECK_THAT(imported(model, {.dimensions = {"steps=5", "step=2"}}),
               is_refused_for("no input has a dynamic axis \"step\""));
    CHECK_THAT(imported(model, {.dimensions = {"steps=0"}}), is_refused_for("NAME=LENGTH"));
    CHECK_THAT(imported(parsed("(float[?, ?] x) => (float[?, ?] y) { y = Relu(x) }"), {.dimensions = {"x:1=7"}}),
               ContainsSubstring("input<7>"));
}

TEST_CASE("labels are written only if the largest output picks them") {
    const auto [nodes, outputs, has_labels] = GENERATE(table<std::string, std::string, bool>({
        {"i = ArgMax<axis = 1>(x)  y = Identity(x)", "", true},
        {"i = ArgMax<axis = 1>(x)  y = Softmax(x)", "", true},
        {"i = ArgMin<axis = 1>(x)  y = Identity(x)", "", false},
        {"i = ArgMax<axis = 1>(x)  y = Neg(x)", "", false},
        {"i = ArgMax<axis = 0>(x)  y = Identity(x)", "", false},
        {"i = ArgMax<axis = 1, select_last_index = 1>(x)  y = Identity(x)", "", false},
        {"j = ArgMax<axis = 1>(x)  i = Sub(two, j)  y = Identity(x)", "", false},
        {"i = ArgMax<axis = 1>(x)  y = Identity(x)  z = Relu(x)", ", float[1, 3] z", false},
        {"i = ArgMin<axis = 1>(x)  y = ai.onnx.ml.ZipMap<classlabels_int64s = [7, 8, 9]>(x)", "", false},
    }));
    CAPTURE(nodes);
    const std::string header = imported(parsed("(float[1, 3] x) => (int64[1] label, float[1, 3] y" + outputs +
                                               ") <int64[3] names = {7, 8, 9}, int64 two = {2}> { " + nodes +
                                               " label = ai.onnx.ml.ArrayFeatureExtractor(names, i) }"));
    REQUIRE(header.starts_with("//"));
    CHECK((header.find("net_labels{7, 8, 9}") != std::string::npos) == has_labels);
}

TEST_CASE("names from the model stay inside their literals") {
    auto model =
        parsed(R"((float[2] x) => (float[2] y) { y = ai.onnx.ml.ZipMap<classlabels_strings = ["a", "b"]>(x) })");
    const std::string name = "\"*/\n#error \\";
    auto& graph = *model.mutable_graph();
    graph.mutable_input(0)->set_name(name);
    graph.mutable_node(0)->set_input(0, name);
    graph.mutable_node(0)->mutable_attribute(0)->set_strings(0, name);
    const std::string literal = R"("\"*/\012#error \\")";
    CHECK_THAT(imported(model), ContainsSubstring("// Inputs 0 to 1: " + literal + " [2]\n") &&
                                    ContainsSubstring("net_labels{" + literal + ", \"b\"};") &&
                                    !ContainsSubstring("\n#error"));
}

TEST_CASE("the 45 ACAS Xu networks are seven dense layers each", "[acasxu]") {
    const char* const folder = std::getenv("CTNN_ACASXU");
    if (folder == nullptr || *folder == '\0') {
        std::cout << "CTNN_ACASXU is not set\n";
        return;
    }
    std::string topology = "ctnn::input<5>,\n";
    for (int hidden = 0; hidden < 6; ++hidden) {
        topology += "    ctnn::dense<50, ctnn::relu>,\n";
    }
    int count = 0;
    for (const auto& file : fs::directory_iterator(fs::path(folder) / "onnx")) {
        const request job{.input = file.path(), .output = written("acasxu.hpp", ""), .name = "net"};
        ctnn::importer::import_file(job);
        CHECK(ctnn::importer::read_file(job.output, 1).find(topology + "    ctnn::dense<5>>\n") != std::string::npos);
        ++count;
    }
    CHECK(count == 45);
}

TEST_CASE("--fix makes an input a constant, and an If on it becomes its branch") {
    const auto model = parsed(R"((float[2] x, int64 rate, float[2] gain) => (float[2] y) <int64 high = {16000}> {
        is_high = Equal(rate, high)
        y = If<then_branch = a () => (float[2] t) { t = Mul(x, gain) },
               else_branch = b () => (float[2] e) { e = Det(x) }>(is_high) })");
    CHECK_THAT(imported(model, {.fixed = {"rate=16000", "gain=3"}}),
               ContainsSubstring("input<2>,\n    ctnn::multiply_constant<2>>") && ContainsSubstring("{3.0F, 3.0F}"));
    CHECK_THAT(imported(model, {.fixed = {"rate=16000", "gain=0.5,-2"}}), ContainsSubstring("{0.5F, -2.0F}"));
    CHECK_THAT(imported(model), is_refused_for("pass --fix INPUT=VALUE"));

    const auto [settings, cause] = GENERATE(table<std::vector<std::string>, std::string>({
        {{"rate=8000"}, "the operator \"Det\""},
        {{"rate"}, "is not INPUT=VALUE"},
        {{"speed=1"}, "those are \"x\" \"rate\" \"gain\""},
        {{"rate=0.5"}, "whole numbers"},
        {{"gain=nan"}, "finite numbers"},
        {{"gain=1,2,3"}, "3 numbers"},
        {{"rate=1", "rate=2"}, "twice"},
        {{"rate=1", "gain=1", "x=1"}, "no input"},
    }));
    CHECK_THAT(imported(model, {.fixed = settings}), is_refused_for(cause));
}

TEST_CASE("--output chooses tensors, and what they do not need is passed over") {
    const auto model = parsed(R"((float[2] x, float[2] h) => (float[2] y, int64 best, float[2] next, float odd)
        { logits = Add(x, h)  y = Softmax(logits)  best = ArgMax<keepdims = 0>(y)  next = Tanh(h)  odd = Det(x) })");
    CHECK_THAT(imported(model, {.chosen = {"best", "logits"}}),
               ContainsSubstring("Outputs 0 to 0: \"best\" []\n// Outputs 1 to 2: \"logits\" [2]\n#"));
    CHECK_THAT(imported(model, {.state = {"h=next"}, .chosen = {"y"}}),
               ContainsSubstring("carried{.input = 2, .output = 2, .size = 2}"));
    CHECK_THAT(imported(model, {.chosen = {"z"}}), is_refused_for("its outputs are \"y\" \"best\""));
    CHECK_THAT(imported(model, {.chosen = {"y", "y"}}), is_refused_for("twice"));
}

TEST_CASE("a loop that only resembles a recurrent layer is written out") {
    const auto with_step = [](const std::string& step) {
        return imported(parsed(R"((float[3, 2] x) => (float[2] y)
            <float[2] h = {0.0, 0.0}, float[2, 2] w = {1.0, 2.0, 3.0, 4.0}, int64 n = {3}, int64 one = {1}> {
            y = Loop<body = b (i, c, state) => (c, next) { )" +
                               step + R"( row = Gather(x, j)
                a = MatMul(row, w)  b = MatMul(state, w)  s = Add(a, b)  next = Tanh(s) }>(n, , h) })"));
    };
    CHECK_THAT(with_step("j = Identity(i)"),
               ContainsSubstring("input<3, 2>,\n    ctnn::rnn<2>,\n    ctnn::last_step>"));
    CHECK_THAT(with_step("j = Min(i, one)"), ContainsSubstring("tied<") && !ContainsSubstring("rnn"));
}

TEST_CASE("a quantised model stays in int8 if all of it can") {
    const auto with_last = [](const std::string& kind, const onnx_options& options = {}) {
        return imported(parsed(R"((float[2, 2] x) => (float[2, 2] y) <float s = {0.5}, uint8 z = {3}> {
            q = QuantizeLinear(x, s, z)  d = DequantizeLinear(q, s, z)  e = )" +
                               kind + " r = QuantizeLinear(e, s, z)  y = DequantizeLinear(r, s, z) }"),
                        options);
    };
    CHECK_THAT(with_last("Tanh(d)"), ContainsSubstring("int8_network<") && ContainsSubstring("{4, 0.5, -125,"));
    CHECK_THAT(with_last("Tanh(d)", {.stays_float = true}), ContainsSubstring("round_") && !ContainsSubstring("int8"));
    CHECK_THAT(with_last("MatMul(d, d)"), ContainsSubstring("round_") && !ContainsSubstring("int8"));
}
