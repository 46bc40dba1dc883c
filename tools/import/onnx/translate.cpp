#include "translate.hpp"

#include "limits.hpp"
#include "operators/integers.hpp"
#include "operators/operators.hpp"

#include <algorithm>
#include <set>
#include <sstream>

namespace ctnn::importer::onnx {
namespace {

// Why `known` does not support the attribute, or else nothing.
std::string attribute_fault(const operation& known, const std::string& name, const std::optional<value>& given) {
    std::istringstream entries{std::string(known.attributes)};
    for (std::string entry; entries >> entry;) {
        const std::size_t sign = entry.find('=');
        if (entry.substr(0, sign) != name) {
            continue;
        }
        if (sign == std::string::npos || !given) {
            return "";
        }
        const std::string text = given->size() != 1 ? "a list"
                                 : given->texts     ? given->texts->front()
                                                    : fmt::format("{}", given->at(0));
        std::istringstream choices{entry.substr(sign + 1)};
        for (std::string choice; std::getline(choices, choice, '|');) {
            if (choice == text) {
                return "";
            }
        }
        return fmt::format("{} is {}, but only {} is supported", name, excerpt(text), entry.substr(sign + 1));
    }
    return fmt::format("the attribute {} is not supported", excerpt(name));
}

using maybe_values = std::vector<std::optional<value>>;

// The names of one graph, of one call of a function, or of one run of a node's body.
struct scope {
    const graph& body;
    named_values values;
    named_values attributes;
    std::set<std::string> omitted; // inputs of the function that its caller left out
    std::int64_t opset = 0;
    std::size_t depth = 0;
    const scope* outer = nullptr; // of a node's body
};

// A node's body was refused, and the cause is among the faults.
struct body_refused {};

class translator {
public:
    translator(const model& source, draft& net, faults& found) : source_(source), net_(net), found_(found) {}

    maybe_values run(scope& here) {
        const std::set<std::string> read = tensors_read_by(here.body);
        if (here.opset > newest_opset) { // Its operators may mean something else.
            found_.add(fmt::format("opset {} is newer than this version knows; export with opset {} or earlier",
                                   here.opset, newest_opset));
        }
        for (const node& step : here.body.nodes) {
            count(step.inputs, step.outputs,
                  step.attributes.size() + step.references.size() + step.read_by_bodies.size());
            for (const auto& [cause, place] : step.unreadable_attributes) {
                found_.add(cause, place);
            }
            maybe_values outputs =
                source_.functions.contains(step.kind) ? run_function(step, here) : run_operator(step, here, read);
            outputs.resize(step.outputs.size());
            for (std::size_t i = 0; i < outputs.size(); ++i) {
                here.values[step.outputs[i]] = outputs[i];
            }
        }
        maybe_values outputs;
        for (const std::string& name : here.body.outputs) {
            outputs.push_back(value_named(name, here));
        }
        return outputs;
    }

    std::optional<class_labels> labels;

private:
    // A function may be called many times over, so a node also counts by the length of its lists and names.
    void count(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
               std::size_t attributes) {
        std::size_t letters = 0;
        for (const auto* names : {&inputs, &outputs}) {
            for (const std::string& name : *names) {
                letters += 16 + name.size();
            }
        }
        nodes_ += 1 + (letters / 4096) + (attributes / 64);
        if (nodes_ > most_nodes) {
            throw too_much_work(
                "with its functions and loops written out, the model has more than the limit of {} nodes", most_nodes);
        }
    }

    std::optional<value> value_named(const std::string& name, const scope& here) {
        if (const auto known = here.values.find(name); known != here.values.end()) {
            return known->second;
        }
        if (const auto fault = here.body.unreadable_weights.find(name); fault != here.body.unreadable_weights.end()) {
            found_.add(fault->second.cause, fault->second.place);
        }
        if (const auto weight = here.body.weights.find(name); weight != here.body.weights.end()) {
            return weight->second;
        }
        if (here.outer != nullptr) {
            return value_named(name, *here.outer);
        }
        found_.add(fmt::format("the tensor {} is read before anything gives it", excerpt(name)));
        return std::nullopt;
    }

    // The graph or function that all bodies around this place lie in.
    static const scope& outermost(const scope& here) { return here.outer == nullptr ? here : outermost(*here.outer); }

    static bool is_omitted(const std::string& name, const scope& here) {
        return name.empty() || outermost(here).omitted.contains(name);
    }

    static named_values attributes_of(const node& step, const scope& here) {
        named_values attributes = step.attributes;
        for (const auto& [name, callers] : step.references) {
            if (outermost(here).attributes.contains(callers)) {
                attributes[name] = outermost(here).attributes.at(callers);
            }
        }
        return attributes;
    }

    maybe_values run_function(const node& step, const scope& here) {
        const graph& function = source_.functions.at(step.kind);
        if (here.depth == most_call_depth) {
            throw refusal("the function {} is nested deeper than the limit of {}", excerpt(step.kind), most_call_depth);
        }
        if (step.inputs.size() > function.inputs.size() || step.outputs.size() > function.outputs.size()) {
            throw refusal("the function {} is called with too many inputs or outputs", excerpt(step.kind));
        }
        count(function.inputs, function.outputs, function.default_attributes.size());
        scope inner{function, {}, attributes_of(step, here), {}, function.opset, here.depth + 1};
        inner.attributes.insert(function.default_attributes.begin(), function.default_attributes.end());
        for (std::size_t i = 0; i < function.inputs.size(); ++i) {
            if (i >= step.inputs.size() || is_omitted(step.inputs[i], here)) {
                inner.omitted.insert(function.inputs[i]);
            } else {
                inner.values[function.inputs[i]] = value_named(step.inputs[i], here);
            }
        }
        return run(inner);
    }

    std::vector<value> run_body(const graph& body, const std::vector<value>& inputs, const scope& here) {
        if (here.depth == most_call_depth) {
            throw refusal("its body is nested deeper than the limit of {}", most_call_depth);
        }
        if (inputs.size() != body.inputs.size()) {
            throw refusal("its body takes {} inputs, but is given {}", body.inputs.size(), inputs.size());
        }
        count(body.inputs, body.outputs, 0);
        scope inner{body, {}, {}, {}, here.opset, here.depth + 1, &here};
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            inner.values[body.inputs[i]] = inputs[i];
        }
        std::vector<value> outputs;
        for (const std::optional<value>& output : run(inner)) {
            outputs.push_back(output ? *output : throw body_refused{});
        }
        return outputs;
    }

    maybe_values run_operator(const node& step, const scope& here, const std::set<std::string>& read) {
        const operations& supported = *source_.operators;
        const std::string place = "node " + excerpt(step.name);
        if (!supported.contains(step.kind)) {
            found_.add(fmt::format("the operator {:?} is not supported", step.kind.substr(0, 200)), place);
            return {};
        }
        const operation& known = supported.at(step.kind);
        bool is_ready = true;
        const auto report = [&](const std::string& cause) {
            found_.add(fmt::format("{}: {}", step.kind, cause), place);
            is_ready = false;
        };

        call op{net_, labels, here.opset, {}, {}, {}};
        if (op.opset < known.first_opset && !step.kind.starts_with("ai.onnx.ml.")) {
            report(
                fmt::format("opset {} is not supported; export with opset {} or later", op.opset, known.first_opset));
        }
        if (step.inputs.size() > known.most_inputs) {
            report(fmt::format("it has {} inputs, but takes at most {}", step.inputs.size(), known.most_inputs));
        }
        for (const auto& [name, given] : attributes_of(step, here)) {
            if (const std::string fault = attribute_fault(known, name, given); !fault.empty()) {
                report(fault);
            }
            is_ready &= given.has_value();
            op.attributes[name] = given.value_or(value{});
        }
        for (const auto& entry : step.bodies) {
            if (const std::string fault = attribute_fault(known, entry.first, std::nullopt); !fault.empty()) {
                report(fault);
            }
            op.bodies[entry.first] = [&](const auto& inputs) { return run_body(*entry.second, inputs, here); };
        }
        for (const std::string& name : step.inputs) {
            op.inputs.push_back(is_omitted(name, here) ? std::nullopt : value_named(name, here));
            is_ready &= is_omitted(name, here) || op.inputs.back();
        }
        for (const std::string& name : step.outputs) {
            op.is_read.push_back(read.contains(name));
        }
        net_.at_operator = step.kind;
        try {
            return is_ready ? outputs_of(step.kind, known, op) : maybe_values{};
        } catch (const body_refused&) {
            return {};
        } catch (const too_much_work&) {
            throw;
        } catch (const refusal& fault) {
            report(fault.what());
            return {};
        }
    }

    static maybe_values outputs_of(const std::string& kind, const operation& known, const call& op) {
        const results outputs = by_element_type(kind, known, op);
        for (std::size_t i = outputs.size(); i < op.is_read.size(); ++i) {
            if (op.is_read[i]) {
                throw refusal("its output {} is not supported", i + 1);
            }
        }
        return {outputs.begin(), outputs.end()};
    }

    const model& source_;
    draft& net_;
    faults& found_;
    std::size_t nodes_ = 0;
};

} // namespace

translation translate(const model& source, const named_values& inputs, draft& net, faults& found) {
    scope whole{source.main, inputs, {}, {}, source.main.opset};
    translator walk(source, net, found);
    auto outputs = walk.run(whole);
    return {std::move(outputs), walk.labels};
}

} // namespace ctnn::importer::onnx
