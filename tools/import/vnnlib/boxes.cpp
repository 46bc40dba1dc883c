#include "boxes.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>

namespace ctnn::importer::vnnlib {
namespace {

using form = formula::form;
using conjunction = std::vector<const formula*>;

bool limits_input(const formula& given) {
    const auto& factors = given.sum.factors;
    return given.compares() && factors.size() == 1 && !factors.begin()->first.is_output &&
           factors.begin()->second.reciprocal().is_bounded();
}

bool has_limit(const formula& given) { return limits_input(given) || std::ranges::any_of(given.parts, has_limit); }

bool names_output(const formula& given) {
    return std::ranges::any_of(given.sum.factors, [](const auto& one) { return one.first.is_output; }) ||
           std::ranges::any_of(given.parts, names_output);
}

// Multiplies out each "or" that chooses between limits. The others stay whole.
void expand(const formula& given, std::vector<conjunction>& cases, std::size_t& work) {
    const auto spend = [&work](std::size_t more) {
        work += more;
        if (work > most_expanded) {
            throw refusal(
                "the boxes have more than {} limits and conditions in all, which is the limit: split the file",
                most_expanded);
        }
    };
    if (given.kind == form::all) {
        for (const formula& part : given.parts) {
            expand(part, cases, work);
        }
    } else if (given.kind == form::any && has_limit(given)) {
        std::vector<conjunction> chosen;
        for (const formula& part : given.parts) {
            for (const conjunction& one : cases) {
                spend(one.size());
            }
            std::vector<conjunction> with_part = cases;
            expand(part, with_part, work);
            std::ranges::move(with_part, std::back_inserter(chosen));
            if (chosen.size() > most_boxes) {
                throw refusal("the inputs lie in more than {} boxes, which is the limit: split the file", most_boxes);
            }
        }
        cases = std::move(chosen);
    } else {
        spend(cases.size());
        for (conjunction& one : cases) {
            one.push_back(&given);
        }
    }
}

// One side of an input. An upper limit is kept as the lower limit of its negation.
template <class T>
struct lower_limit {
    std::optional<T> least;                            // No smaller `T` is allowed.
    double real = -std::numeric_limits<double>::max(); // The limit as it was written, to within a double.
    bool strict = false;

    // For x >= end, or x > end. False if `least` alone does not say all of it.
    bool raise(const math::range& end, bool strictly) {
        const auto first_from = [](double x, bool beyond) {
            constexpr double most = std::numeric_limits<T>::max();
            const T number = math::rounded_up<T>(std::clamp(x, -most, most));
            return beyond && number == x ? math::next_above(number) : number;
        };
        const bool between_doubles = end.upper == math::next_above(end.lower); // So it equals neither.
        const T outer = first_from(end.lower, strictly || between_doubles);
        least = std::max(outer, least.value_or(outer));
        strict = end.lower > real ? strictly : strict || (end.lower == real && strictly);
        real = std::max(real, end.lower);
        return between_doubles || outer == first_from(end.upper, strictly);
    }
};

template <class T>
std::optional<unsafe_box> box_of(const conjunction& conditions, const query& given, notes& remarks) {
    const std::size_t inputs = given.inputs;
    unsafe_box box;
    std::vector<lower_limit<T>> below(inputs);
    std::vector<lower_limit<T>> above(inputs);
    for (const formula* one : conditions) {
        if (limits_input(*one)) {
            const auto& [input, factor] = *one->sum.factors.begin();
            const bool rises = factor.lower > 0;
            const math::range end = -one->sum.constant * (rises ? factor : -factor).reciprocal();
            if ((rises ? below : above)[input.index].raise(end, one->kind == form::positive)) {
                continue;
            }
        }
        box.conditions.push_back(one);
    }
    for (std::size_t i = 0; i < inputs; ++i) {
        if (!below[i].least || !above[i].least) {
            throw refusal("input {} has no {} limit, and a proof needs both", i, below[i].least ? "upper" : "lower");
        }
        T lower = *below[i].least;
        T upper = 0 - *above[i].least;
        if (lower > upper) {
            const double width = -above[i].real - below[i].real;
            if (given.input_types[i] != element_type::real || width < 0 || !std::isfinite(lower - upper) ||
                (width == 0 && (below[i].strict || above[i].strict))) {
                return std::nullopt;
            }
            lower = upper = std::clamp(static_cast<T>(below[i].real + (width / 2)), upper, lower);
            remarks.push_back(
                fmt::format("no {} lies within the limits of input {}, so the claim is about the nearest, {}",
                            sizeof(T) == 4 ? "float" : "double", i, lower));
        }
        box.lower.push_back(lower + 0);
        box.upper.push_back(upper);
    }
    return box;
}

} // namespace

std::vector<unsafe_box> unsafe_boxes(const query& given, scalar_type scalar, notes& remarks) {
    if (!names_output(given.unsafe)) {
        throw refusal("the file asserts nothing about an output");
    }
    std::vector<conjunction> cases(1);
    std::size_t work = 0;
    expand(given.unsafe, cases, work);

    std::vector<unsafe_box> boxes;
    notes moved;
    for (const conjunction& one : cases) {
        if (auto box = (scalar == scalar_type::float32 ? box_of<float> : box_of<double>)(one, given, moved)) {
            boxes.push_back(std::move(*box));
        }
    }
    constexpr std::size_t most_notes = 5;
    if (moved.size() > most_notes) {
        moved[most_notes - 1] = fmt::format("and likewise for {} more limits", moved.size() - most_notes + 1);
        moved.resize(most_notes);
    }
    remarks.insert(remarks.end(), moved.begin(), moved.end());
    if (boxes.empty()) {
        throw refusal("the box is empty: some input has a lower limit above its upper limit");
    }
    return boxes;
}

} // namespace ctnn::importer::vnnlib
