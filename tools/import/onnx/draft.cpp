#include "draft.hpp"

#include "limits.hpp"
#include "masks.hpp"
#include "refusal.hpp"

#include <ctnn/layers/shape.hpp>

#include <cmath>
#include <string_view>

namespace ctnn::importer::onnx {
namespace {

std::string_view bytes_of(const std::vector<double>& list) {
    return {reinterpret_cast<const char*>(list.data()), list.size() * sizeof(double)};
}

double rounded_to(element type, double number) {
    if (std::isnan(number)) {
        throw refusal("its constant inputs give NaN");
    }
    return type == element::float32 ? static_cast<float>(number) : number;
}

} // namespace

element draft::floating() const { return scalar == scalar_type::float32 ? element::float32 : element::float64; }

void draft::check_holds_exactly(const value& tensor) {
    if (!tensor.data || !is_integer(tensor.type)) {
        return;
    }
    charge(tensor.size());
    for (const double number : *tensor.data) {
        if (rounded_to(floating(), number) != number) {
            throw refusal("a float cannot hold the integer {:.0f}; pass --double", number);
        }
    }
}

std::size_t draft::add(layer added) {
    const std::int64_t size = size_of(added.output);
    if (size == 0 || size > most_computed || added.output.size() > tensor_shape::max_rank) {
        throw refusal("a layer would give {}, but must give 1 to {} numbers along at most {} axes", shown(added.output),
                      most_computed, tensor_shape::max_rank);
    }
    if (added.sources.size() > most_sources) {
        throw refusal("it joins {} tensors, and the limit is {}", added.sources.size(), most_sources);
    }
    if (layers.size() == most_draft_layers) {
        throw refusal("the network has more than the limit of {} layers", most_layers);
    }
    follow_stand_ins(added, layers);
    for (numbers& data : added.table) {
        data = section(data);
    }
    const auto [known, is_new] = known_layers_.try_emplace(added, layers.size());
    if (is_new) {
        layers.push_back(std::move(added));
        operators.push_back(at_operator);
    }
    return known->second;
}

value draft::computed(layer added, shape dims) {
    check_limits(dims);
    return {.type = floating(), .dims = std::move(dims), .layer = add(std::move(added))};
}

value draft::tabulate(element type, shape dims, const std::function<double(std::int64_t)>& number) {
    const std::int64_t size = size_of(dims);
    charge(size);
    std::vector<double> list(static_cast<std::size_t>(size));
    for (std::int64_t i = 0; double& entry : list) {
        entry = rounded_to(type, number(i++));
    }
    return {.type = type, .dims = std::move(dims), .data = shared(std::move(list))};
}

value draft::filled(shape dims, double number) {
    return tabulate(floating(), std::move(dims), [number](std::int64_t) { return number; });
}

void draft::charge(std::int64_t work) {
    if (work > work_left_) {
        throw too_much_work("folding the model's constants takes more work than the limit for a file of its size");
    }
    work_left_ -= work;
}

numbers draft::section(const numbers& data) {
    if (const auto known = section_of_.find(data); known != section_of_.end()) {
        return known->second;
    }
    const numbers stored = tabulate(floating(), {std::ssize(*data)}, [&](std::int64_t i) {
                               const double number = (*data)[static_cast<std::size_t>(i)];
                               if (std::isinf(rounded_to(floating(), number))) {
                                   throw refusal("element {} of a weight is infinite", i);
                               }
                               return number;
                           }).data;
    const std::size_t hash = std::hash<std::string_view>{}(bytes_of(*stored));
    for (auto [alike, end] = sections_.equal_range(hash); alike != end; ++alike) {
        if (bytes_of(*alike->second) == bytes_of(*stored)) {
            return section_of_[data] = alike->second;
        }
    }
    sections_.emplace(hash, stored);
    return section_of_[stored] = section_of_[data] = stored;
}

std::size_t draft::layer_of(const value& tensor) {
    return tensor.layer ? *tensor.layer : layer_of(tensor, squeezed(tensor.dims));
}

std::size_t draft::layer_of(const value& tensor, const shape& dims) {
    if (!tensor.layer) {
        return add({.kind = "constant",
                    .output = dims,
                    .whole = dims,
                    .frozen = tensor.size() == 1 || !is_floating(tensor.type), // a threshold or a mask
                    .table = {tensor.data},
                    .columns = tensor.size(),
                    .stored = tensor.stored});
    }
    std::size_t source = *tensor.layer;
    if (layers[source].output != dims && layers[source].kind == "reshape") {
        source = layers[source].sources[0];
    }
    return layers[source].output == dims ? source
                                         : add({.kind = "reshape", .sources = {source}, .output = dims, .whole = dims});
}

draft::with_axis draft::layer_along(const value& tensor, std::size_t axis, bool as_last) {
    const std::int64_t before = size_of(tensor.dims, 0, axis);
    if (tensor.layer) {
        const shape dims = layers[*tensor.layer].output;
        for (std::size_t i = as_last ? dims.size() - 1 : 0; i < dims.size(); ++i) {
            if (dims[i] == tensor.dims[axis] && size_of(dims, 0, i) == before) {
                return {*tensor.layer, i, dims};
            }
        }
    }
    with_axis found{};
    for (std::size_t i = 0; i < tensor.rank(); ++i) {
        if (i == axis) {
            found.axis = found.dims.size();
        }
        if (i == axis || tensor.dims[i] != 1) {
            found.dims.push_back(tensor.dims[i]);
        }
    }
    found.layer = layer_of(tensor, found.dims);
    return found;
}

} // namespace ctnn::importer::onnx
