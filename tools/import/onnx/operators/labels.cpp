// The operators with which a classifier turns scores into labels. The network ends at the scores, or at the place of
// the best, and the labels become a constant beside it.
#include "operators.hpp"
#include "unicode.hpp"

#include <algorithm>
#include <cmath>

namespace ctnn::importer::onnx {
namespace {

void keep_labels(const call& op, const value& labels, std::optional<std::size_t> scores) {
    const auto is_exact = [](double label) { return std::abs(label) < 0x1p53; };
    if (is_floating(labels.type) || (labels.data ? !std::ranges::all_of(*labels.data, is_exact) : !labels.texts)) {
        throw refusal("only labels that are constant texts, or integers below 2^53, are supported");
    }
    if (labels.texts && !std::ranges::all_of(*labels.texts, is_utf8)) {
        throw refusal("a class label is not UTF-8");
    }
    const auto same = [](const auto& a, const auto& b) { return a == b || (a && b && *a == *b); };
    if (op.labels && !(same(op.labels->names.data, labels.data) && same(op.labels->names.texts, labels.texts))) {
        throw refusal("a second list of class labels is not supported");
    }
    if (!op.labels) {
        op.labels = class_labels{labels};
    }
    op.labels->scores.push_back(scores);
}

// The network computes a label only if that is an integer which it holds exactly.
value label_at(const call& op, const value& labels, const value& places) {
    keep_labels(op, labels, places.argmax_of);
    if (labels.data && places.layer && largest_size(labels) < op.net.exact_integers()) {
        return delegated(op, "Gather", {reshaped(labels, {labels.size()}), places})[0];
    }
    return {.type = labels.type, .dims = places.dims};
}

// Each place that holds the extreme keeps its rank and the others get 0, so the largest rank left names the winner.
template <bool Largest>
results index_of_extreme(const call& op) {
    const value& x = op.tensor(0);
    const std::size_t axis = op.axis(0);
    if (x.data) {
        std::ranges::for_each(*x.data, [&](double number) { exactly_known(x.type, number); });
    }
    const value extreme = reduced(op.net, Largest ? "max_along" : "min_along", x, {axis});
    const value wins = combined(op.net, "is_at_least", Largest ? x : extreme, Largest ? extreme : x);

    const auto last = static_cast<double>(x.dims[axis] - 1);
    const bool prefers_last = op.integer("select_last_index", 0) != 0;
    const value ranks =
        op.net.tabulate(element::int64, with(shape(x.rank(), 1), axis, x.dims[axis]), [&](std::int64_t i) {
            return prefers_last ? static_cast<double>(i) : last - static_cast<double>(i);
        });
    const value best = reduced(op.net, "max_along", combined(op.net, "only_where", ranks, wins), {axis});

    value index = prefers_last ? best : applied(op.net, "scaled", best, {-1, last});
    index.type = element::int64;
    index.bound = last;
    if (Largest && !prefers_last && index.size() == 1) {
        index.argmax_of = x.layer;
    }
    if (op.integer("keepdims", 1) == 0) {
        index.dims.erase(index.dims.begin() + static_cast<std::ptrdiff_t>(axis));
    }
    return index;
}

results array_feature_extractor(const call& op) {
    const value& table = op.any(0);
    const value& places = op.any(1);
    const shape dims = widened(with(table.dims, axis_among(-1, table.rank()), places.size()), 2);
    if (places.data) {
        return reshaped(taken(op.net, op.tensor(0), table.rank() - 1, op.list(1)), dims);
    }
    if (table.layer || is_floating(table.type)) {
        return reshaped(delegated(op, "Gather", {op.tensor(0), op.tensor(1)}, {{"axis", integer_value(-1)}})[0], dims);
    }
    return reshaped(label_at(op, table, places), dims);
}

results linear_classifier(const call& op) {
    const bool has_texts = op.has("classlabels_strings");
    const value labels = has_texts ? texts_value(op.texts("classlabels_strings")) : op.constant("classlabels_ints");
    const value x =
        delegated(op, "CastLike", {reshaped(op.tensor(0), widened(op.tensor(0).dims, 2)), op.net.filled({}, 0)})[0];
    const value& weights = op.constant("coefficients");
    if (x.rank() != 2 || labels.size() < 2 || weights.size() != labels.size() * x.dims[1]) {
        // That includes one row for two classes, on which runtimes disagree.
        throw refusal("it needs a row of coefficients for each of its classes, which must be two or more");
    }
    value scores = matrix_product(op.net, x, flipped(op.net, reshaped(weights, {labels.size(), x.dims[1]})));
    if (op.has("intercepts")) {
        scores = combined(op.net, "add", scores, reshaped(op.constant("intercepts"), {labels.size()}));
    }
    value place = delegated(op, "ArgMax", {scores}, {{"axis", integer_value(1)}, {"keepdims", integer_value(0)}})[0];
    if (const std::string transform = op.text("post_transform", "NONE"); transform != "NONE") {
        scores = delegated(op, transform == "SOFTMAX" ? "Softmax" : "Sigmoid", {scores})[0];
        place.argmax_of = place.argmax_of ? scores.layer : std::nullopt;
    }
    return {label_at(op, labels, place), scores};
}

results zip_map(const call& op) {
    const value& scores = op.tensor(0);
    if (op.attributes.size() != 1 ||
        op.attributes.begin()->second.size() != scores.dims[axis_among(-1, scores.rank())]) {
        throw refusal("it needs one label for each score");
    }
    keep_labels(op, op.attributes.begin()->second, scores.layer);
    return scores;
}

} // namespace

operations label_operators() {
    return {
        {"ArgMax", {1, "axis keepdims select_last_index", index_of_extreme<true>}},
        {"ArgMin", {1, "axis keepdims select_last_index", index_of_extreme<false>}},
        {"ai.onnx.ml.ArrayFeatureExtractor", {2, "", array_feature_extractor}},
        {"ai.onnx.ml.LinearClassifier",
         {1,
          "classlabels_ints classlabels_strings coefficients intercepts multi_class "
          "post_transform=NONE|LOGISTIC|SOFTMAX",
          linear_classifier, 1, true}},
        {"ai.onnx.ml.ZipMap", {1, "classlabels_int64s classlabels_strings", zip_map}},
    };
}

} // namespace ctnn::importer::onnx
