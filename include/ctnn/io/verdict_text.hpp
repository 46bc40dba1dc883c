// The header that a proof leaves behind.
// Technique: it restates the network's type and fingerprint in a `static_assert`, which the program's compiler checks.
#pragma once

#include <ctnn/io/fingerprint.hpp>
#include <ctnn/io/spelling.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace ctnn::io::inline CTNN_TARGET {

/// The name of a verdict, and the source that checks what it is about. A name alone converts to one with no checks.
struct verdict_name {
    std::string name, checks;

    verdict_name(const char* given, std::string source = {}) : name(given), checks(std::move(source)) {}

    [[nodiscard]] std::string header() const {
        return "#pragma once\n" + checks + "inline constexpr bool " + name + " = true;\n";
    }
};

/// A verdict that compiles only beside the network and the claim of `Subject`, which the file `definition` defines.
template <class Subject>
verdict_name verdict_about(const char* name, const std::string& definition) {
    std::string type = spelling<typename decltype(Subject::value)::net_type>::text();
    for (const std::string_view scope : anonymous_scopes) { // The program sees the same ones, by way of `definition`.
        erase_all(type, scope);
    }
    constexpr ctnn::detail::fingerprint proved = ctnn::detail::fingerprint_of<Subject>::value;
    return {name,
            "#include \"" + definition + "\"\nstatic_assert(ctnn::meta::accepted<ctnn::detail::verdict_complaint<" +
                spelling<Subject>::text() + ",\n    " + type + ">(\n    " + string_literal(name) + ", {" +
                spell(proved.parameters) + ", " + spell(proved.claim) + ", " + spell(proved.outputs) + "})>{});\n"};
}

} // namespace ctnn::io::inline CTNN_TARGET
