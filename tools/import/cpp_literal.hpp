// Values as C++ literals that mean exactly the same to every compiler.
#pragma once

#include <ctnn/io/cpp_text.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace ctnn::importer {

enum class scalar_type : std::uint8_t { float32, float64 };

constexpr const char* keyword_for(scalar_type scalar) { return scalar == scalar_type::float32 ? "float" : "double"; }

using io::string_literal;

// The shortest literal of that type that reads back as `value`, which must be finite.
std::string number_literal(double value, scalar_type scalar);

// Such literals, with commas between them.
std::string number_literals(std::span<const double> values, scalar_type scalar);

} // namespace ctnn::importer
