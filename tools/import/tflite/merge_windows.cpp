#include "is_one_of.hpp"
#include "tensors.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace ctnn::importer::tflite {
namespace {

// What lies between a tensor and a convolution's window. The lists have the rows first, and then the columns.
struct approach {
    std::string tensor;
    std::int64_t added_axis = 0; // A signal has one axis, and gets the other for the convolution's sake.
    integers before{0, 0}, after{0, 0};

    [[nodiscard]] std::size_t axes() const { return added_axis == 0 ? 2 : 1; }
    [[nodiscard]] std::size_t place_of(std::size_t axis) const { return added_axis == 1 ? 1 : axis; }

    // `pairs` has the lengths before and after, for each of the tensor's axes between the batch and the channels.
    void pad(const integers& pairs, std::int64_t sign = 1) {
        for (std::size_t axis = 0; axis < axes(); ++axis) {
            before[place_of(axis)] += sign * pairs[2 * axis];
            after[place_of(axis)] += sign * pairs[(2 * axis) + 1];
        }
    }
};

class window_merger {
public:
    window_merger(const graph& body, const declared_tensors& tensors) : body_(body), tensors_(tensors) {}

    // Nodes come in order, so a producer is always an earlier node.
    node merged(const node& step) {
        std::optional<node> result = step.kind == "BATCH_TO_SPACE_ND" ? dilated(step) : padded(step);
        for (const std::string& name : step.outputs) {
            producers_.try_emplace(name, &step);
        }
        return result.value_or(step);
    }

private:
    [[nodiscard]] const node* producer(const std::string& name, std::initializer_list<std::string_view> kinds) const {
        const auto found = producers_.find(name);
        const node* step = found == producers_.end() ? nullptr : found->second;
        return step != nullptr && is_one_of(step->kind, kinds) && !step->inputs.empty() &&
                       step->unreadable_attributes.empty()
                   ? step
                   : nullptr;
    }

    // An input, if it is a constant of so many integers, none negative unless it `may_be_negative`.
    [[nodiscard]] std::optional<integers> list(const node& step, std::size_t input, std::size_t size,
                                               bool may_be_negative = false) const {
        const auto found = input < step.inputs.size() ? body_.weights.find(step.inputs[input]) : body_.weights.end();
        if (found == body_.weights.end() || !found->second || found->second->type != element::int32 ||
            found->second->data->size() != size) {
            return std::nullopt;
        }
        const integers numbers(found->second->data->begin(), found->second->data->end());
        return may_be_negative || std::ranges::min(numbers) >= 0 ? std::optional(numbers) : std::nullopt;
    }

    static bool is_set_to(const node& step, const std::string& name, double number, double otherwise) {
        return (step.attributes.contains(name) ? step.attributes.at(name).value().at(0) : otherwise) == number;
    }

    static bool is_unpadded_convolution(const node& step) {
        return is_one_of(step.kind, {"CONV_2D", "DEPTHWISE_CONV_2D"}) && !step.inputs.empty() &&
               is_set_to(step, "valid", 1, 0);
    }

    // Whether a picture is a signal with an axis of length 1 at that place.
    [[nodiscard]] bool is_signal(const std::string& picture, const std::string& signal, std::int64_t axis) const {
        if (!tensors_.contains(picture) || !tensors_.contains(signal) || tensors_.at(signal).dims.size() != 3) {
            return false;
        }
        shape dims = tensors_.at(signal).dims;
        dims.insert(dims.begin() + axis, 1);
        return dims == tensors_.at(picture).dims;
    }

    [[nodiscard]] approach approach_to(const node& convolution) const {
        const std::string& picture = convolution.inputs[0];
        if (const node* step = producer(picture, {"EXPAND_DIMS", "RESHAPE"})) {
            const auto named = list(*step, 1, step->kind == "RESHAPE" ? 4 : 1, true);
            for (const std::int64_t axis : {1, 2}) {
                const bool agrees = named && (step->kind == "RESHAPE" || ((*named)[0] + 4) % 4 == axis);
                if (agrees && is_signal(picture, step->inputs[0], axis)) {
                    return {.tensor = step->inputs[0], .added_axis = axis};
                }
            }
        }
        return {.tensor = picture};
    }

    [[nodiscard]] bool absorb_pad(approach& path) const {
        const node* step = producer(path.tensor, {"PAD"});
        const auto pairs = step != nullptr ? list(*step, 1, 2 * (path.axes() + 2)) : std::nullopt;
        if (!pairs || (*pairs)[0] + (*pairs)[1] + pairs->end()[-2] + pairs->back() != 0) {
            return false;
        }
        path.pad({pairs->begin() + 2, pairs->end() - 2});
        path.tensor = step->inputs[0];
        return true;
    }

    static node along(node convolution, const approach& path) {
        convolution.inputs[0] = path.tensor;
        convolution.attributes["added_axis"] = integer_value(path.added_axis);
        convolution.attributes["pads"] = list_value({path.before[0], path.before[1], path.after[0], path.after[1]});
        return convolution;
    }

    [[nodiscard]] std::optional<node> padded(const node& step) const {
        if (!is_unpadded_convolution(step)) {
            return std::nullopt;
        }
        approach path = approach_to(step);
        return absorb_pad(path) ? std::optional(along(step, path)) : std::nullopt;
    }

    [[nodiscard]] std::optional<node> dilated(const node& last) const {
        if (last.inputs.empty() || !last.unreadable_attributes.empty()) {
            return std::nullopt;
        }
        const node* squeeze = producer(last.inputs[0], {"RESHAPE", "SQUEEZE"});
        const node* convolution =
            producer(squeeze != nullptr ? squeeze->inputs[0] : last.inputs[0], {"CONV_2D", "DEPTHWISE_CONV_2D"});
        const auto is_one = [&](const char* name) { return is_set_to(*convolution, name, 1, 1); };
        if (convolution == nullptr || !is_unpadded_convolution(*convolution) ||
            !std::ranges::all_of(std::array{"stride_x", "stride_y", "dilation_x", "dilation_y"}, is_one)) {
            return std::nullopt;
        }
        approach path = approach_to(*convolution);
        const node* first = producer(path.tensor, {"SPACE_TO_BATCH_ND"});
        if (first == nullptr ||
            (path.added_axis == 0
                 ? squeeze != nullptr
                 : squeeze == nullptr || !is_signal(squeeze->inputs[0], last.inputs[0], path.added_axis))) {
            return std::nullopt;
        }
        const auto blocks = list(*first, 1, path.axes());
        const auto pads = list(*first, 2, 2 * path.axes());
        const auto crops = list(last, 2, 2 * path.axes());
        if (!blocks || !pads || !crops || blocks != list(last, 1, path.axes())) {
            return std::nullopt;
        }
        path.pad(*pads);
        path.pad(*crops, -1);
        path.tensor = first->inputs[0];
        std::ignore = absorb_pad(path);

        node result = along(*convolution, path);
        result.outputs = last.outputs;
        result.attributes["drops_axis"] = integer_value(path.added_axis);
        for (std::size_t axis = 0; axis < path.axes(); ++axis) {
            result.attributes[path.place_of(axis) == 0 ? "dilation_y" : "dilation_x"] = integer_value((*blocks)[axis]);
        }
        return result;
    }

    const graph& body_;
    const declared_tensors& tensors_;
    std::map<std::string, const node*> producers_;
};

} // namespace

void merge_windows(graph& body, const declared_tensors& tensors) {
    window_merger merger(body, tensors);
    std::vector<node> nodes;
    nodes.reserve(body.nodes.size());
    for (const node& step : body.nodes) {
        nodes.push_back(merger.merged(step));
    }
    body.nodes = std::move(nodes);
}

} // namespace ctnn::importer::tflite
