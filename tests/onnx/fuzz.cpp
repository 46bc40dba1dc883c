// Damaged ONNX models and tables.
#include "fuzzing.hpp"
#include "text_model.hpp"

#include <algorithm>
#include <limits>
#include <vector>

using namespace text_model;

namespace {

class graph_damage : public damage {
public:
    // Random bytes seldom get past the parser, so this changes what a model says and keeps it well formed.
    void to_graph(onnx::GraphProto& graph, const onnx::NodeProto& stranger) {
        onnx::NodeProto& node = any_of(*graph.mutable_node());
        switch (below(8)) {
        case 0:
            node.set_op_type(stranger.op_type());
            *node.mutable_attribute() = stranger.attribute();
            break;
        case 1: change_one(*node.mutable_input(), [&](auto& name) { name = any_of(graph.node()).output(0); }); break;
        case 2: change_one(*node.mutable_input(), [&](auto& name) { name = any_of(graph.input()).name(); }); break;
        case 3: node.mutable_input()->DeleteSubrange(0, std::min(1, node.input_size())); break;
        case 4: change_one(*graph.mutable_initializer(), [&](auto& tensor) { to_tensor(tensor); }); break;
        case 5: {
            auto& dims =
                *any_of(*graph.mutable_input()).mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim();
            change_one(dims, [&](auto& dim) { dim.set_dim_value(awkward()); });
            break;
        }
        default:
            change_one(*node.mutable_attribute(), [&](auto& attribute) {
                attribute.set_i(awkward());
                change_one(*attribute.mutable_ints(), [&](auto& number) { number = awkward(); });
                to_tensor(*attribute.mutable_t());
            });
        }
    }

private:
    std::int64_t awkward() {
        using limits = std::numeric_limits<std::int64_t>;
        static constexpr std::int64_t numbers[] = {
            0, 1, 2, 3, 5, -1, -2, -7, 300, 4096, 1LL << 32, limits::max(), limits::min()};
        return any_of(numbers);
    }

    void to_tensor(onnx::TensorProto& tensor) {
        const std::size_t count = tensor.raw_data().size() / sizeof(std::int64_t);
        if (tensor.data_type() == onnx::TensorProto::INT64 && count > 0) {
            const std::int64_t number = awkward();
            tensor.mutable_raw_data()->replace(below(count) * sizeof number, sizeof number,
                                               reinterpret_cast<const char*>(&number), sizeof number);
        } else if (below(2) == 0) {
            std::ranges::reverse(*tensor.mutable_dims());
        } else {
            tensor.add_dims(static_cast<std::int64_t>(below(2)));
            tensor.mutable_raw_data()->resize(tensor.dims(tensor.dims_size() - 1) == 0 ? 0 : tensor.raw_data().size());
        }
    }
};

} // namespace

TEST_CASE("damaged models are imported or refused", "[fuzz]") {
    std::vector<fs::path> folders(fs::directory_iterator(corpus / "models"), {});
    std::ranges::sort(folders);
    std::vector<onnx::ModelProto> models;
    for (const fs::path& folder : folders) {
        REQUIRE(models.emplace_back().ParseFromString(ctnn::importer::read_file(folder / "model.onnx", 1)));
    }
    written("fuzz/model.onnx.data",
            ctnn::importer::read_file(corpus / "models/dyn_mlp_relu_external/model.onnx.data", 1));

    graph_damage harm;
    survive([&](int round) {
        onnx::ModelProto model = harm.any_of(models);
        for (int i = 0; i < round % 4; ++i) {
            harm.to_graph(*model.mutable_graph(), harm.any_of(harm.any_of(models).graph().node()));
        }
        std::string bytes = model.SerializeAsString();
        if (round % 4 == 0) {
            harm.to_bytes(bytes);
        }
        return request{.input = written("fuzz/model.onnx", bytes), .output = {}, .name = {}};
    });
}

TEST_CASE("damaged tables are imported or refused", "[fuzz]") {
    const fs::path folder = corpus / "models/skl_regressor_two_targets";
    const std::string samples = ctnn::importer::read_file(folder / "inputs.csv", 1);
    const std::string tables[] = {samples, "x,y,kind\n1.5,-2,oak\n0.1,4e1,\"elm, old\"\n3,4,oak\n",
                                  "Trees\r\n\r\nx;y;kind\r\n1,5;-2;1\r\n0,1;40;2\r\n;;\r\n"};
    damage harm;
    survive([&](int round) {
        std::string text = round % 4 == 0 ? samples : harm.any_of(tables);
        for (int i = 0; i <= round % 3; ++i) {
            harm.to_bytes(text);
        }
        request job{.input = written("fuzz/table.csv", text), .output = {}, .name = {}};
        if (round % 4 == 0) {
            job.onnx = {.inputs = job.input, .outputs = folder / "outputs.csv"};
            job.input = folder / "model.onnx";
        } else if (round % 4 == 1) {
            job.csv.predict = {"1"};
        } else {
            job.csv.classify = "3";
        }
        return job;
    });
}
