#include "settings.hpp"

#include "onnx/limits.hpp"
#include "onnx/stored_numbers.hpp"

#include <flatbuffers/minireflect.h>

namespace ctnn::importer::tflite {
namespace {

// FlatBuffers' reflection calls it for each field of a table, and then for the field's numbers.
class field_collector : public flatbuffers::IterationVisitor {
public:
    std::map<std::string, std::vector<double>> lists;
    std::set<std::string> reals;

    void Field(std::size_t /*place*/, std::size_t /*place_among_stated*/, flatbuffers::ElementaryType /*type*/,
               bool /*is_list*/, const flatbuffers::TypeTable* /*table*/, const char* name,
               const std::uint8_t* /*bytes*/) override {
        name_ = name;
    }

    void Bool(bool number) override { add(number ? 1 : 0); }
    void Char(std::int8_t number, const char* /*name*/) override { add(number); }
    void Int(std::int32_t number, const char* /*name*/) override { add(number); }

    void Float(float number) override {
        add(number);
        reals.insert(name_);
    }

private:
    void add(double number) {
        if (lists[name_].size() == onnx::most_axes) {
            throw refusal("it lists more than the limit of {} axes", onnx::most_axes);
        }
        lists[name_].push_back(number);
    }

    std::string name_;
};

} // namespace

onnx::named_values attributes_of(const stored::step& step) {
    const flatbuffers::TypeTable& kinds = *stored::settingsTypeTable();
    const std::int64_t place = flatbuffers::LookupEnum(step.settings_type(), kinds.values, kinds.num_elems);
    if (place <= 0 || step.settings() == nullptr) {
        return {};
    }
    field_collector fields;
    flatbuffers::IterateObject(static_cast<const std::uint8_t*>(step.settings()),
                               kinds.type_refs[kinds.type_codes[place].sequence_ref](), &fields);
    onnx::named_values attributes;
    for (const auto& [name, list] : fields.lists) {
        attributes[name] = onnx::without_nan({.type = fields.reals.contains(name) ? element::float32 : element::int64,
                                              .dims = {std::ssize(list)},
                                              .data = shared(list)});
    }
    return attributes;
}

} // namespace ctnn::importer::tflite
