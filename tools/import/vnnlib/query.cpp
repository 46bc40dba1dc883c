#include "query.hpp"

#include "../is_one_of.hpp"
#include "../refusal.hpp"
#include "syntax.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <utility>

namespace ctnn::importer::vnnlib {
namespace {

using math::range;
using form = formula::form;
using expressions = std::span<const expression>;

constexpr std::size_t most_outputs = 65536;

std::optional<std::size_t> whole_number(std::string_view word) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

formula negated(formula given) {
    given.kind = given.kind == form::all        ? form::any
                 : given.kind == form::any      ? form::all
                 : given.kind == form::positive ? form::not_negative
                                                : form::positive;
    given.sum = -given.sum;
    for (formula& part : given.parts) {
        part = negated(std::move(part));
    }
    return given;
}

// left >= right and left > right, of which every comparison is made.
struct order {
    formula at_least, above;

    [[nodiscard]] order mirrored() const { return {negated(above), negated(at_least)}; }
};

order exact_order(const expression& list, const linear_sum& left, const linear_sum& right) {
    const linear_sum lead = sum_of(std::array{left, -right}, element_type::real);
    const auto is_too_large = [](const range& number) { return number.magnitude() > 0x1p200; };
    if (is_too_large(lead.constant) ||
        std::ranges::any_of(lead.factors, [&](const auto& one) { return is_too_large(one.second); })) {
        throw refusal("line {}: a number here is beyond its type or 2^200, or is divided by zero", list.line);
    }
    return {{form::not_negative, {}, lead}, {form::positive, {}, lead}};
}

// Of `left`, once it is rounded to a float, and a constant. That is exact, where an allowance for rounding is not.
order rounded_order(const expression& list, const linear_sum& left, float right) {
    const auto [reals, has_ends] = rounding_to(right);
    const order first = exact_order(list, left, {{}, {reals.lower, reals.lower}});
    const order last = exact_order(list, left, {{}, {reals.upper, reals.upper}});
    return has_ends ? order{first.at_least, last.above} : order{first.above, last.at_least};
}

formula comparison(std::string_view sign, const order& sides) {
    if (sign[0] == '=' || sign[0] == '!') {
        const formula equal{form::all, {sides.at_least, negated(sides.above)}, {}};
        return sign[0] == '=' ? equal : negated(equal);
    }
    const order meant = sign[0] == '>' ? sides : sides.mirrored();
    return sign.ends_with('=') ? meant.at_least : meant.above;
}

// Which rounding of an operand's last operation to leave out, since the caller accounts for it.
enum class unrounded : std::uint8_t { nothing, sum, sum_or_product };

class interpreter {
public:
    query result;

    void command(const expression& given) {
        const std::string_view head = given.head();
        const expressions items(given.items);
        if (head == "assert" && items.size() == 2) {
            result.unsafe.parts.push_back(condition(items[1]));
        } else if (head == "declare-const" && items.size() == 3) {
            declare_number(items[1], items[2]);
        } else if (head == "declare-fun" && items.size() == 4 && items[2].word.empty() && items[2].items.empty()) {
            declare_number(items[1], items[3]);
        } else if (head == "declare-network" && items.size() > 2) {
            declare_network(given);
        } else if (!is_one_of(head, {"vnnlib-version", "set-logic", "set-info", "set-option", "check-sat", "get-model",
                                     "exit"})) {
            throw refusal("line {}: {} is not a declaration or an assertion of one condition", given.line,
                          excerpt(given.word.empty() ? head : given.word));
        }
    }

private:
    struct tensor {
        variable first;
        std::vector<std::size_t> shape;
        element_type type = element_type::real;
    };

    void declare(const expression& name, const expression& type, tensor declared, std::size_t size) {
        const std::optional<element_type> known_type = element_type_named(type.word);
        if (!known_type) {
            throw refusal("line {}: {} has the type {}, but only Real, float32 and float64 can be proved", name.line,
                          excerpt(name.word), excerpt(type.word));
        }
        declared.type = *known_type;
        const std::size_t most = declared.first.is_output ? most_outputs : most_inputs;
        if (declared.first.index >= most || size > most - declared.first.index) {
            throw refusal("line {}: the limit is {} {}", name.line, most,
                          declared.first.is_output ? "outputs" : "inputs");
        }
        if (!names_.emplace(name.word, declared).second) {
            throw refusal("line {}: {} is declared twice", name.line, excerpt(name.word));
        }
        std::size_t& count = declared.first.is_output ? outputs_ : result.inputs;
        count = std::max(count, declared.first.index + size);
        if (!declared.first.is_output) {
            result.input_types.resize(count);
            std::ranges::fill(std::span(result.input_types).subspan(declared.first.index, size), declared.type);
        }
    }

    void declare_number(const expression& name, const expression& type) {
        const bool is_output = name.word.starts_with("Y_");
        const auto index = is_output || name.word.starts_with("X_") ? whole_number(name.word.substr(2)) : std::nullopt;
        if (!index) {
            throw refusal("line {}: {} is neither an input, X_0, X_1, ..., nor an output, Y_0, Y_1, ...", name.line,
                          excerpt(name.word));
        }
        declare(name, type, {{is_output, *index}, {}}, 1);
    }

    // Tensors are flattened row-major and joined in order, as those of an imported network are.
    void declare_network(const expression& network) {
        if (!names_.empty()) {
            throw refusal("line {}: a claim is about one network, and this is a second", network.line);
        }
        for (const expression& part : expressions(network.items).subspan(2)) {
            const bool is_output = part.head() == "declare-output";
            if ((!is_output && part.head() != "declare-input") || part.items.size() != 4 || part.items[3].word != "[") {
                throw refusal(
                    "line {}: a network may declare only inputs and outputs, in their order and without ONNX names",
                    part.line);
            }
            tensor declared{{is_output, is_output ? outputs_ : result.inputs}, {}};
            std::size_t size = 1;
            for (const expression& extent : part.items[3].items) {
                declared.shape.push_back(whole_number(extent.word).value_or(0));
                if (declared.shape.back() == 0) {
                    throw refusal("line {}: {} is not the length of an axis", extent.line, excerpt(extent.word));
                }
                size = std::min(size * std::min(declared.shape.back(), most_outputs + 1), most_outputs + 1);
            }
            declare(part.items[1], part.items[2], declared, size);
        }
    }

    [[nodiscard]] variable element(const expression& name, expressions indices) const {
        const auto found = names_.find(name.word);
        if (found == names_.end()) {
            throw refusal("line {}: {} is neither a number nor declared", name.line, excerpt(name.word));
        }
        const auto& [first, shape, type] = found->second;
        bool fits = indices.size() == shape.size();
        std::size_t offset = 0;
        for (std::size_t axis = 0; fits && axis < shape.size(); ++axis) {
            const std::size_t index = whole_number(indices[axis].word).value_or(shape[axis]);
            fits = index < shape[axis];
            offset = (offset * shape[axis]) + index;
        }
        if (!fits) {
            throw refusal("line {}: these indices do not fit the shape of {}, [{}]", name.line, excerpt(name.word),
                          fmt::join(shape, ", "));
        }
        return {first.is_output, first.index + offset};
    }

    // The type of the variables in an expression, if it has any.
    [[nodiscard]] std::optional<element_type> type_of(const expression& given) const {
        const auto named = names_.find(given.word);
        std::optional<element_type> type = named == names_.end() ? std::nullopt : std::optional(named->second.type);
        for (const expression& item : given.items) {
            const std::optional<element_type> other = type_of(item);
            if (type && other && type != other) {
                throw refusal("line {}: the variables of one comparison must have one element type", item.line);
            }
            type = type ? type : other;
        }
        return type;
    }

    // What follows the operator of a list.
    [[nodiscard]] std::vector<linear_sum> operands(const expression& list, std::size_t least, element_type type,
                                                   unrounded last = unrounded::nothing) const {
        std::vector<linear_sum> found;
        for (std::size_t i = 1; i < list.items.size(); ++i) {
            const expression& item = list.items[i];
            if (item.word.empty()) {
                found.push_back(arithmetic(item, type, last));
            } else if (const auto number = decimal_number(item.word, type)) {
                found.push_back({{}, *number});
            } else {
                const bool indexed = i + 1 < list.items.size() && list.items[i + 1].word == "[";
                found.push_back(
                    {{{element(item, indexed ? expressions(list.items[++i].items) : expressions()), {1, 1}}}});
            }
        }
        if (found.size() < least) {
            throw refusal("line {}: {} has too few operands", list.line, excerpt(list.head()));
        }
        return found;
    }

    [[nodiscard]] linear_sum arithmetic(const expression& list, element_type type, unrounded last) const {
        const std::string_view sign = list.head();
        if (!is_one_of(sign, {"+", "-", "*", "/"})) {
            throw refusal("line {}: {} is not one of + - * /", list.line, excerpt(sign));
        }
        std::vector<linear_sum> parts = operands(list, sign == "/" ? 2 : 1, type);
        const bool is_one_operation = parts.size() == 2;
        if (sign == "+" || sign == "-") {
            for (std::size_t i = parts.size() == 1 ? 0 : 1; sign == "-" && i < parts.size(); ++i) {
                parts[i] = -parts[i];
            }
            return sum_of(parts, is_one_operation && last != unrounded::nothing ? element_type::real : type);
        }
        type = is_one_operation && last == unrounded::sum_or_product ? element_type::real : type;
        linear_sum total = parts[0];
        for (const linear_sum& part : std::span(parts).subspan(1)) {
            if (part.is_constant()) {
                total = product_of(total, sign[0], part.constant, type);
            } else if (sign == "*" && total.is_constant()) {
                total = product_of(part, '*', total.constant, type);
            } else {
                throw refusal("line {}: this {} is not linear", list.line, sign == "*" ? "product" : "quotient");
            }
        }
        return total;
    }

    // Of the operands `left` and `left + 1` of a comparison, which are `sides`.
    [[nodiscard]] order order_of(const expression& list, std::span<const linear_sum> sides, std::size_t left,
                                 element_type type) const {
        const bool is_mirrored = sides[left].is_constant();
        const std::size_t computed = is_mirrored ? left + 1 : left;
        const linear_sum& limit = sides[is_mirrored ? left : left + 1];
        if (sides.size() > 2 || !limit.is_constant() || sides[computed].is_constant() || sides[computed].is_exact()) {
            return exact_order(list, sides[left], sides[left + 1]);
        }
        // Rounding never changes the sign of a sum of two, so a - b > 0 is exactly a > b.
        const linear_sum side = limit.is_zero() ? operands(list, 2, type, unrounded::sum)[computed] : sides[computed];
        const bool is_rounded = type == element_type::float32 && !side.is_exact() &&
                                limit.constant.magnitude() < std::numeric_limits<float>::max();
        const order found = is_rounded
                                ? rounded_order(list, operands(list, 2, type, unrounded::sum_or_product)[computed],
                                                static_cast<float>(limit.constant.lower))
                                : exact_order(list, side, limit);
        return is_mirrored ? found.mirrored() : found;
    }

    [[nodiscard]] formula condition(const expression& given) const {
        const std::string_view head = given.head();
        formula made{head == "or" || head == "=>" || given.word == "false" ? form::any : form::all, {}, {}};
        if (is_one_of(head, {"and", "or", "=>"}) || (head == "not" && given.items.size() == 2)) {
            for (const expression& item : expressions(given.items).subspan(1)) {
                const bool denied = head == "not" || (head == "=>" && &item != &given.items.back());
                made.parts.push_back(denied ? negated(condition(item)) : condition(item));
            }
        } else if (is_one_of(head, {"<", "<=", ">", ">=", "=", "==", "!="})) {
            const element_type type = type_of(given).value_or(element_type::real);
            const std::vector<linear_sum> sides = operands(given, 2, type);
            if (head == "!=" && sides.size() > 2) {
                throw refusal("line {}: != takes two operands", given.line);
            }
            for (std::size_t i = 1; i < sides.size(); ++i) {
                made.parts.push_back(comparison(head, order_of(given, sides, i - 1, type)));
            }
        } else if (given.word != "true" && given.word != "false") {
            throw refusal("line {}: {} is not a comparison, or one of and, or, not, =>", given.line,
                          excerpt(given.word.empty() ? head : given.word));
        }
        return made.parts.size() == 1 ? made.parts[0] : made;
    }

    std::map<std::string_view, tensor> names_;
    std::size_t outputs_ = 0;
};

} // namespace

query read_query(std::string_view text) {
    interpreter reading;
    for (const expression& command : read_expressions(text)) {
        reading.command(command);
    }
    if (reading.result.inputs == 0) {
        throw refusal("the file declares no input");
    }
    return std::move(reading.result);
}

} // namespace ctnn::importer::vnnlib
