// What cannot be imported faithfully is refused, with its cause.
#include "text_model.hpp"

using namespace text_model;

namespace {

std::string one_input(const std::string& rest) {
    return imported(parsed("(float[1, 1, 4] x) => (float[1] y) " + rest));
}

onnx::ModelProto external_model(const std::string& location, const std::string& offset = "0") {
    auto model = parsed("(float[1] x) => (float[1] y) <float[1] w = {1.0}> { y = Mul(x, w) }");
    auto& weight = *model.mutable_graph()->mutable_initializer(0);
    weight.clear_float_data();
    weight.set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, text] : {std::pair{"location", location}, std::pair{"offset", offset}}) {
        auto& entry = *weight.add_external_data();
        entry.set_key(key);
        entry.set_value(text);
    }
    return model;
}

std::string with_external_data(const std::string& location, const std::string& offset = "0") {
    return imported(external_model(location, offset));
}

std::string with_samples(const std::string& inputs, const std::string& outputs,
                         const char* model = "(float[2] x) => (float[2] y) { y = Relu(x) }") {
    return imported(parsed(model), {.inputs = written("in.csv", inputs), .outputs = written("out.csv", outputs)});
}

} // namespace

TEST_CASE("damaged and foreign files are refused") {
    const auto [folder, cause] = GENERATE(
        table<std::string, std::string>({{"empty", "the file is empty"},
                                         {"missing_external_data", "model.onnx.data"},
                                         {"nan_weight", "\"2.weight\": element 8 is NaN"},
                                         {"not_onnx", "torch.onnx.export"},
                                         {"truncated", "cut short"},
                                         {"unsupported_loop", "Loop: its condition depends on the network's input"}}));
    CHECK_THAT(imported(corpus / "refuse" / folder / "model.onnx"), is_refused_for(cause));
}

TEST_CASE("all that is unsupported is named in one message") {
    CHECK_THAT(imported(parsed(R"((float[4] x, string[1] word) => (float[4] y) <uint64[1] w = {1}> {
                   a = Det(x)  b = Relu<leak = 1>(a)  c = Pad<mode = "spiral">(b, w)  d = local.Relu(c)  y = Cast<to = 14>(x) })")),
               is_refused_for("operator \"Det\"") && ContainsSubstring("attribute \"leak\"") &&
                   ContainsSubstring("mode is \"spiral\"") && ContainsSubstring("operator \"local.Relu\"") &&
                   ContainsSubstring("type string") && ContainsSubstring("type uint64") &&
                   ContainsSubstring("type complex64"));
}

TEST_CASE("what a fixed network cannot do is refused") {
    const auto [graph, cause] = GENERATE(table<std::string, std::string>({
        {"{ y = Conv(x, x) }", "only a constant is supported"},
        {"{ y = Cast<to = 11>(x) }", "pass --double"},
        {"{ i = Cast<to = 7>(x)  j = Cast<to = 6>(i)  y = Cast<to = 1>(j) }", "by way of integers"},
        {"{ i = ArgMax(x)  y = ScatterElements(x, i, x) }", "input 2 depends on the network's input"},
        {"<int64[1] i = {4}> { y = Gather<axis = 2>(x, i) }", "there is no place 4"},
        {"<int64[2, 3] i = {0, 0, 1, 0, 0, -3}, float[2] u = {1.0, 2.0}> { y = ScatterND(x, i, u) }",
         "one place twice"},
        {"<float[3] s = {1.0, 1.0, 0.6}> { y = Resize<coordinate_transformation_mode = \"align_corners\">(x, , s) }",
         "runtimes disagree"},
        {"<float one = {-1.0}, float zero = {0.0}> { w = Div(one, zero)  y = Add(x, w) }", "only for a mask"},
        {"<float one = {-1.0}, float zero = {0.0}> { w = Div(one, zero)  m = Add(x, w)  n = Neg(m)  y = Softmax(n) }",
         "only for a mask"},
        {"<float s = {0.0}> { y = QuantizeLinear(x, s) }", "a scale must be positive"},
        {"<int64 n = {9000000000}> { y = Loop<body = b (i, c, v) => (c, w) { w = Identity(v) }>(n, , x) }",
         "limit of 20000 nodes"},
        {"{ i = Cast<to = 7>(x)  y = Add(i, i) }", "computes them exactly only below 16777216"},
        {"<int64 n = {9000000}> { i = ArgMax<axis = 2>(x)  y = Mul(i, n) }", "may reach 2.7e+07"},
        {"<int64 n = {16777217}> { i = Cast<to = 7>(x)  y = Equal(i, n) }", "cannot hold the integer 16777217"},
        {"<int64 n = {7}> { i = Cast<to = 7>(x)  j = Add(i, n)  y = Greater(j, i) }", "may only be an index"},
        {"<int64 n = {-1}> { i = ArgMax(x)  y = Pow(i, n) }", "a power from 1 to 52"},
        {"<int64 n = {0}> { i = ArgMax(x)  y = Div(i, n) }", "by zero"},
        {"{ i = ArgMax(x)  y = ReduceL2(i) }", "integers that depend on the network's input are not supported"},
        {"<int32 n = {2147483647}> { y = Add(n, n) }", "overflows"},
        {"<int64 n = {9007199254740993}, int64 m = {9007199254740992}> { y = Sub(n, m) }", "limit of 2^53"},
        {"<float f = {3e9}> { y = Cast<to = 6>(f) }", "out of the integer type's range"},
        {"<bool on = {1}, float r = {0.5}> { y = Dropout(x, r, on) }", "training_mode"},
        {"<float[1] w = {1.0}> { y, mean, variance = BatchNormalization(x, w, w, w, w) }", "outputs of training"},
        {"<float[1, 1, 1] r = {1.0}, int32[1] n = {0}> { y = RNN(x, x, r, , n) }", "sequence_lens"},
        {"<float one = {1.0}, float zero = {0.0}> { w = Div(one, zero)  y = Add(x, w) }", "infinite"},
        {"<float zero = {0.0}> { w = Div(zero, zero)  y = Add(x, w) }", "NaN"},
        {"<float[3] w = {1.0, 2.0, 3.0}> { y = Add(x, w) }", "do not broadcast"},
        {"<float[3] w = {1.0}> { y = Add(x, w) }", "its shape [3] needs 3"},
        {"{ y = Relu(x, x) }", "takes at most 1"},
        {"{ y = Relu(y) }", "before anything gives it"},
    }));
    CHECK_THAT(one_input(graph), is_refused_for(cause));
}

TEST_CASE("a small file cannot ask for much") {
    const std::string function = R"(<domain: "local", opset_import: ["" : 17]> )";
    std::string doubling = "{ y = local.f0(x) }" + function + "f24 (x) => (y) { y = Identity(x) }";
    for (int i = 0; i < 24; ++i) {
        doubling += fmt::format("{0} f{1} (x) => (y) {{ a = local.f{2}(x)  y = local.f{2}(a) }}", function, i, i + 1);
    }
    std::string chain = "{ t0 = Tanh(x) ";
    for (int i = 0; i < 1000; ++i) {
        chain += fmt::format("t{} = Tanh(t{}) ", i + 1, i);
    }
    CHECK_THAT(one_input(doubling), is_refused_for("limit of 20000 nodes"));
    CHECK_THAT(one_input("{ y = local.f(x) }" + function + "f (x) => (y) { y = local.f(x) }"),
               is_refused_for("nested deeper"));
    CHECK_THAT(one_input(chain + "y = Tanh(t1000) }"), is_refused_for("1002 layers"));
    CHECK_THAT(one_input("<float[4294967296, 4294967296] w = {1.0}> { y = Add(x, w) }"),
               is_refused_for("past the limit"));
    CHECK_THAT(one_input("<int64[2] s = {3000, 3000}> { y = ConstantOfShape(s) }"),
               is_refused_for("a file of its size"));
    CHECK_THAT(imported(parsed("(float[2000, 2000] x) => (float[1] y) { y = Relu(x) }")),
               is_refused_for("1 to 250000 numbers"));
}

TEST_CASE("external data stays within the model's folder") {
    const std::string three("\0\0\x40\x40", 4);
    const fs::path outside = written("outside.data", three);
    const fs::path link = written("model/inside.data", "skip" + three).replace_filename("link.data");
    fs::remove(link);
    fs::create_symlink(outside, link);

    CHECK_THAT(with_external_data("inside.data", "4"), ContainsSubstring("scaled<3.0>"));
    CHECK_THAT(with_external_data("inside.data", "5"), is_refused_for("cut short"));
    CHECK_THAT(with_external_data("inside.data", "-4"), is_refused_for("not a count of bytes"));
    for (const std::string& location : {std::string("../outside.data"), outside.string(), std::string("link.data")}) {
        CHECK_THAT(with_external_data(location), is_refused_for("within the model's folder"));
    }
}

TEST_CASE("no output overwrites a file that is read, and a depfile lists them all") {
    using ctnn::importer::import_file, ctnn::importer::read_file;
    const fs::path weights = written("model/my #1 $weights.bin", std::string("\0\0\x40\x40", 4));
    const request job{.input = written("model/model.onnx", external_model(weights.filename()).SerializeAsString()),
                      .output = written("out.hpp", "old"),
                      .name = "net",
                      .depfile = written("out.d", "old"),
                      .onnx = {.inputs = written("in.csv", "1"), .outputs = written("out.csv", "3")}};
    for (const fs::path& source : {job.input, weights, job.onnx.inputs, job.onnx.outputs}) {
        const std::string before = read_file(source, 1);
        for (const auto output : {&request::output, &request::depfile}) {
            request harmful = job;
            harmful.*output = source.parent_path() / "." / source.filename();
            CHECK_THROWS_WITH(import_file(harmful), ContainsSubstring("would overwrite the input"));
        }
        CHECK((read_file(source, 1) == before && read_file(job.output, 1) == "old" &&
               read_file(job.depfile, 1) == "old"));
    }
    import_file(job);
    CHECK_THAT(read_file(job.depfile, 1), ContainsSubstring("/out.hpp: ") && ContainsSubstring("/model.onnx ") &&
                                              ContainsSubstring(R"(/my\ \#1\ $$weights.bin )") &&
                                              ContainsSubstring("/in.csv ") && ContainsSubstring("/out.csv\n"));
}

TEST_CASE("an opset whose meaning is in doubt is refused") {
    const std::string graph = "(float[2] x) => (float[2] y) { y = Relu(x) }";
    CHECK_THAT(imported(parsed(graph, 99)), is_refused_for("opset 99 is newer than this version knows"));
    auto model = parsed(graph, 13);
    model.add_opset_import()->set_version(11);
    CHECK_THAT(imported(model), is_refused_for("imports the opsets [13, 11]"));
}

TEST_CASE("state is paired by name and shape") {
    const fs::path model = corpus / "models/ts_lstm_state_io/model.onnx";
    CHECK_THAT(imported(model, {.state = {"h=hn"}}), is_refused_for("those are \"x\" \"h0\" \"c0\""));
    CHECK_THAT(imported(model, {.state = {"h0=y"}}),
               is_refused_for("the input is [1, 1, 11], but the output is [1, 1, 1]"));
    CHECK_THAT(imported(model, {.state = {"h0=hn", "h0=cn"}}), is_refused_for("twice"));
    CHECK_THAT(imported(model, {.state = {"h0=hn", "c0=cn", "x=y"}}), is_refused_for("no input"));
}

TEST_CASE("samples are read as spreadsheets and NumPy save them") {
    for (const std::string row : {"1.5;-2", "1,5;-2", "1.5\t-2", "1.5, -2", "\"1,5\",\"-2\"", "# x y\n1.5e+00 -2.0e+00",
                                  "\xEF\xBB\xBF+1.5,-2", "Samples\n\na;b\n1,5;-2;;"}) {
        CAPTURE(row);
        CHECK_THAT(with_samples(row, "1.5,0"), ContainsSubstring("{1.5F, -2.0F},\n    {1.5F, 0.0F},"));
    }

    const char* const largest = "(float[2] x) => (float[1] y) { y = ReduceMax(x) }";
    CHECK_THAT(with_samples("1,5;-2", "1,5", largest), ContainsSubstring("{1.5F, -2.0F},\n    {1.5F},"));
    CHECK_THAT(with_samples("1.5,-2", "1,5", largest), is_refused_for("out.csv: line 1 has 2 numbers"));
    CHECK_THAT(with_samples("1,5;2.5", "1,2"), is_refused_for("in.csv: line 1, column 2"));
}

TEST_CASE("samples must fit the network") {
    CHECK_THAT(with_samples("a,b\r\n1,-2\r\n", "1,0"),
               ContainsSubstring("{1.0F, -2.0F},\n    {1.0F, 0.0F},\n    1e-04)"));
    CHECK_THAT(with_samples("1,2,3\n", "1,2\n"), is_refused_for("in.csv: line 1 has 3 numbers"));
    CHECK_THAT(with_samples("1,2\n", "1,nan\n"), is_refused_for("out.csv: line 1, column 2"));
    CHECK_THAT(with_samples("1,2\n", "nan,nan\n1,2\n"), is_refused_for("out.csv: line 1, column 1"));
    CHECK_THAT(with_samples("1,2\n3,4\n", "1,2\n"), is_refused_for("2 rows of inputs but 1"));
    CHECK_THAT(with_samples("", ""), is_refused_for("1 to 1000 rows"));
}

TEST_CASE("an option for another kind of file is refused") {
    CHECK_THAT(imported(written("table.csv", "1,2\n"), {.state = {"h=hn"}}), is_refused_for("only to a model"));
    const request job{.input = corpus / "models/keras_mlp/model.onnx",
                      .output = written("out.hpp", ""),
                      .name = "net",
                      .csv = {.classify = "kind"}};
    CHECK_THROWS_WITH(ctnn::importer::import_file(job), ContainsSubstring("only to a CSV file"));
}
