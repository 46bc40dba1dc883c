#include "masks.hpp"

#include "is_one_of.hpp"

#include <algorithm>
#include <limits>

namespace ctnn::importer::onnx {
namespace {

constexpr double minus_infinity = -std::numeric_limits<double>::infinity();
constexpr double stand_in = -1e30; // Several may be added, or scaled, without overflow.

bool passes_them_on(const layer& unit, const std::vector<layer>& earlier) {
    if (unit.kind == "multiply_constant" || unit.kind == "divide_constant") {
        return std::ranges::all_of(*unit.table[0], [](double factor) { return factor > 1e-3 && factor < 1e3; });
    }
    if (unit.kind == "only_where") {
        return !earlier[unit.sources[1]].has_stand_ins;
    }
    return is_one_of(unit.kind, {"add", "add_constant", "join", "join_along", "last_step", "pick", "reshape",
                                 "reversed", "slice", "subtract_constant", "take", "transpose"});
}

} // namespace

void refuse_stand_ins(const layer& output) {
    if (output.has_stand_ins) {
        throw refusal("a weight is infinite, which is supported only for a mask that is added before a softmax");
    }
}

void follow_stand_ins(layer& added, const std::vector<layer>& earlier) {
    if (is_one_of(added.kind, {"add_constant", "constant"}) &&
        std::ranges::count(*added.table[0], minus_infinity) > 0) {
        std::vector<double> mask = *added.table[0];
        std::ranges::replace(mask, minus_infinity, stand_in);
        added.table[0] = shared(std::move(mask));
        added.frozen = added.has_stand_ins = true;
    }
    for (const std::size_t source : added.sources) {
        if (!earlier[source].has_stand_ins || is_one_of(added.kind, {"exp_", "softmax", "softmax_along"})) {
            continue;
        }
        if (!passes_them_on(added, earlier)) {
            refuse_stand_ins(earlier[source]);
        }
        added.has_stand_ins = true;
    }
}

} // namespace ctnn::importer::onnx
