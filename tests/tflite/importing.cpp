// Edited and damaged TFLite models: what the importer makes of them, and what it refuses.
#include "../onnx/fuzzing.hpp"

#include <schema_generated.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

using namespace importing;
namespace stored = ctnn::importer::tflite::stored;

namespace {

std::string bytes_of(const std::string& name) {
    return ctnn::importer::read_file(corpus / "models" / name / "model.tflite", 1);
}

std::string packed(const stored::modelT& model) {
    flatbuffers::FlatBufferBuilder builder;
    stored::FinishmodelBuffer(builder, stored::model::Pack(builder, &model));
    return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

std::string imported_bytes(const std::string& bytes, const onnx_options& options = {}) {
    return imported(written("model.tflite", bytes), options);
}

// A model, with its parts by their places.
struct editable {
    std::unique_ptr<stored::modelT> model;

    explicit editable(const std::string& bytes) : model(stored::UnPackmodel(bytes.data())) {}

    [[nodiscard]] stored::graphT& graph() const { return *model->graphs[0]; }
    [[nodiscard]] stored::tensorT& tensor(std::int32_t index) const {
        return *graph().tensors.at(static_cast<std::size_t>(index));
    }
    [[nodiscard]] stored::step_kindT& kind_of(const stored::stepT& step) const { return *model->kinds[step.kind]; }
    [[nodiscard]] std::vector<std::uint8_t>& bytes(std::int32_t index) const {
        return model->buffers[tensor(index).buffer]->bytes;
    }

    [[nodiscard]] stored::stepT& first(stored::builtin number) const {
        return **std::ranges::find_if(graph().steps, [&](const auto& step) {
            return std::max<int>(kind_of(*step).number, kind_of(*step).short_number) == number;
        });
    }

    [[nodiscard]] stored::stepT& dense() const { return first(stored::builtin_FULLY_CONNECTED); }
};

std::string edited(const std::string& name, const std::function<void(const editable&)>& edit,
                   const onnx_options& options = {}) {
    const editable parts(bytes_of(name));
    edit(parts);
    return imported_bytes(packed(*parts.model), options);
}

// Random bytes seldom get past the verifier, so this changes what a model says and keeps it well formed.
class model_damage : public damage {
public:
    void to_model(stored::modelT& model, const stored::modelT& stranger) {
        stored::graphT& graph = *any_of(model.graphs);
        stored::stepT& step = *any_of(graph.steps);
        stored::tensorT& tensor = *any_of(graph.tensors);
        const stored::stepT& other = *any_of(stranger.graphs[0]->steps);
        const auto any_tensor = [&](std::int32_t& index) {
            index = static_cast<std::int32_t>(below(graph.tensors.size() + 2)) - 1;
        };
        switch (below(10)) {
        case 0:
            *model.kinds[step.kind] = *stranger.kinds[other.kind];
            step.settings = other.settings;
            break;
        case 1: step.settings = other.settings; break;
        case 2: change_one(step.inputs, any_tensor); break;
        case 3: change_one(below(2) == 0 ? step.outputs : graph.outputs, any_tensor); break;
        case 4: step.inputs.resize(below(step.inputs.size() + 2)); break;
        case 5: change_one(tensor.dims, [&](std::int32_t& length) { length = awkward(); }); break;
        case 6: std::ranges::reverse(tensor.dims); break;
        case 7: tensor.type = static_cast<stored::number_type>(below(11)); break;
        case 8: to_encoding(tensor); break;
        default: to_numbers(model.buffers[tensor.buffer]->bytes);
        }
    }

private:
    std::int32_t awkward() {
        using limits = std::numeric_limits<std::int32_t>;
        static constexpr std::int32_t numbers[] = {
            0, 1, 2, 3, 5, -1, -2, -7, 127, -128, 300, 4096, limits::max(), limits::min()};
        return any_of(numbers);
    }

    void to_encoding(stored::tensorT& tensor) {
        static constexpr float scales[] = {0, -1,   1e-40F, 1e-17F, 1e-6F,
                                           1, 1e6F, 1e17F,  3e38F,  std::numeric_limits<float>::infinity()};
        if (tensor.encoding == nullptr) {
            return;
        }
        switch (below(4)) {
        case 0: tensor.encoding.reset(); break;
        case 1: change_one(tensor.encoding->zeros, [&](std::int64_t& zero) { zero = awkward(); }); break;
        default: change_one(tensor.encoding->scales, [&](float& scale) { scale = any_of(scales); });
        }
    }

    void to_numbers(std::vector<std::uint8_t>& bytes) {
        if (const std::int32_t number = awkward(); bytes.size() >= sizeof number) {
            std::memcpy(&bytes[below(bytes.size() / sizeof number) * sizeof number], &number, sizeof number);
        }
    }
};

} // namespace

TEST_CASE("damaged and foreign files are refused") {
    const std::string whole = bytes_of("mlp_int8");
    CHECK_THAT(imported_bytes(""), is_refused_for("the file is empty"));
    CHECK_THAT(imported_bytes(whole.substr(0, whole.size() / 2)), is_refused_for("cut short"));
    CHECK_THAT(imported_bytes("PK\3\4 is how a Keras file begins"), is_refused_for("not a TensorFlow Lite model"));
}

TEST_CASE("what is not supported is refused by name") {
    const auto refuses = [](const std::string& name, const std::string& cause,
                            const std::function<void(const editable&)>& edit) {
        CHECK_THAT(edited(name, edit), is_refused_for(cause));
    };
    refuses("mlp_float", "the operator \"SVDF\"", [](auto& m) { m.kind_of(m.dense()).number = stored::builtin_SVDF; });
    refuses("mlp_float", "the operator \"CUSTOM FlexErf\"", [](auto& m) {
        stored::step_kindT& kind = m.kind_of(m.dense());
        kind.number = stored::builtin_CUSTOM;
        kind.custom_name = "FlexErf";
    });
    refuses("mlp_float", "fused activation", [](auto& m) { m.dense().settings.Asconnecting()->activation = 5; });
    refuses("mlp_float", "sparse tensors",
            [](auto& m) { m.tensor(m.dense().inputs[1]).sparsity = std::make_unique<stored::opaqueT>(); });
    refuses("mlp_float", "it names tensor 99", [](auto& m) { m.dense().inputs[0] = 99; });
    refuses("mlp_float", "bytes, but its shape needs", [](auto& m) { m.bytes(m.dense().inputs[1]).pop_back(); });
    refuses("mlp_float", "beyond the end of the file",
            [](auto& m) { m.model->buffers[m.tensor(m.dense().inputs[1]).buffer]->offset = ~0ULL; });
    refuses("mlp_int8", "the type int16",
            [](auto& m) { m.tensor(m.dense().outputs[0]).type = stored::number_type_INT16; });
    refuses("mlp_int8", "must lie from -127 to 127", [](auto& m) { m.bytes(m.dense().inputs[1])[0] = 128; });
    refuses("residual_int8", "another scale or zero point",
            [](auto& m) { m.tensor(m.first(stored::builtin_MAX_POOL_2D).outputs[0]).encoding->scales[0] *= 2; });
    refuses("residual_int8", "far finer",
            [](auto& m) { m.tensor(m.first(stored::builtin_ADD).inputs[0]).encoding->scales[0] *= 1e7F; });
    refuses("made_fused_lstm_float", "a cell with peepholes", [](auto& m) { m.graph().steps[0]->inputs[9] = 2; });
    refuses("made_loops_float", "a graph calls itself", [](auto& m) {
        for (auto& graph : m.model->graphs) {
            graph->steps[0]->settings = m.first(stored::builtin_WHILE).settings;
        }
    });
}

TEST_CASE("an operator with no int8 form is refused, unless the model may be computed in float") {
    const auto with_log_softmax = [](const editable& m) {
        stored::stepT& last = m.first(stored::builtin_SOFTMAX);
        m.kind_of(last).number = stored::builtin_LOG_SOFTMAX;
        last.settings.Reset();
    };
    CHECK_THAT(edited("signal_int8_softmax", with_log_softmax),
               is_refused_for("its LOG_SOFTMAX has no int8 form") && ContainsSubstring("pass --float"));
    CHECK_THAT(edited("signal_int8_softmax", with_log_softmax, {.stays_float = true}),
               ContainsSubstring("ctnn::log_softmax"));
}

TEST_CASE("int8 weights in a float model become the floats that they stand for") {
    const std::string header = edited("mlp_float", [](const editable& m) {
        stored::tensorT& weights = m.tensor(m.dense().inputs[1]);
        weights.type = stored::number_type_INT8;
        weights.encoding = std::make_unique<stored::scalingT>();
        weights.encoding->scales = {0.25F};
        weights.encoding->zeros = {0};
        std::vector<std::uint8_t>& bytes = m.bytes(m.dense().inputs[1]);
        bytes.assign(bytes.size() / sizeof(float), 0xFD);
    });
    CHECK_THAT(header, ContainsSubstring("{{-0.75F, -0.75F,") && !ContainsSubstring("int8"));
}

TEST_CASE("a dynamic length other than the batch needs --dim") {
    const auto open_rows = [](const editable& m) {
        stored::tensorT& input = m.tensor(m.graph().inputs[0]);
        input.name = "x";
        input.open_dims = {-1, -1, 8, 3};
    };
    CHECK_THAT(edited("gated_float", open_rows), is_refused_for("pass --dim \"x:1=LENGTH\""));
    CHECK_THAT(edited("gated_float", open_rows, {.dimensions = {"x:1=5"}}), ContainsSubstring("input<5, 8, 3>"));
}

TEST_CASE("damaged models are imported or refused", "[fuzz]") {
    std::vector<std::string> files;
    for (const auto& folder : fs::directory_iterator(corpus / "models")) {
        files.push_back(bytes_of(folder.path().filename()));
    }
    std::ranges::sort(files);

    model_damage harm;
    survive([&](int round) {
        std::string bytes = harm.any_of(files);
        const editable parts(bytes);
        for (int i = 0; i < round % 4; ++i) {
            harm.to_model(*parts.model, *editable(harm.any_of(files)).model);
        }
        if (round % 4 != 0) {
            bytes = packed(*parts.model);
        } else if (round % 16 == 0) {
            harm.to_bytes(bytes);
        }
        for (int i = 0; round % 4 == 0 && i < 3; ++i) { // Small steps change settings and keep offsets valid.
            char& byte = harm.any_of(bytes);
            byte = static_cast<char>(byte ^ (1 << harm.below(8)));
        }
        return request{.input = written("fuzz/model.tflite", bytes), .output = {}, .name = {}};
    });
}
