#include "cpp_literal.hpp"

namespace ctnn::importer {

std::string number_literal(double value, scalar_type scalar) {
    return scalar == scalar_type::float32 ? io::number_literal(static_cast<float>(value)) : io::number_literal(value);
}

std::string number_literals(std::span<const double> values, scalar_type scalar) {
    std::string list;
    for (const double value : values) {
        list += (list.empty() ? "" : ", ") + number_literal(value, scalar);
    }
    return list;
}

} // namespace ctnn::importer
