#include "c_library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string_view>

namespace ctnn::importer {
namespace {

std::string macro_prefix(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return name;
}

std::string encoding_macros(const std::string& prefix, const std::vector<model_ends::encoded_part>& parts) {
    std::string text;
    std::int64_t first = 0;
    for (std::size_t i = 0; i < parts.size(); first += parts[i++].size) {
        const std::string part = parts.size() == 1 ? prefix : fmt::format("{}_{}", prefix, i);
        if (parts.size() > 1) {
            text += fmt::format("#define {0}_FIRST {1}\n#define {0}_SIZE {2}\n", part, first, parts[i].size);
        }
        text += fmt::format("#define {0}_SCALE {1}\n#define {0}_ZERO ({2})\n", part,
                            number_literal(parts[i].scale, scalar_type::float32), parts[i].zero);
    }
    return text;
}

// One way to call the network.
struct entry {
    std::string function, number, callee;
};

std::vector<entry> entries_of(const std::string& name, const model_ends& ends) {
    const std::string network = c_network_name(name);
    std::vector<entry> all{
        {name + "_run", std::string(keyword_for(ends.scalar)), ends.has_state ? name + "_stream" : network}};
    if (!ends.input_parts.empty()) {
        all.push_back({name + "_run_int8", "int8_t", network + ".integers"});
    }
    return all;
}

} // namespace

std::string c_header(const std::string& name, const model_ends& ends) {
    const std::string prefix = macro_prefix(name);
    std::string macros = fmt::format("#define {0}_INPUT_SIZE {1}\n#define {0}_OUTPUT_SIZE {2}\n", prefix,
                                     ends.input_size, ends.output_size);
    if (!ends.input_parts.empty()) {
        macros += "\n/* The byte q stands for SCALE * (q - ZERO). */\n" +
                  encoding_macros(prefix + "_INPUT", ends.input_parts) +
                  encoding_macros(prefix + "_OUTPUT", ends.output_parts);
    }
    std::string own;
    std::string given;
    for (const auto& [function, number, callee] : entries_of(name, ends)) {
        const std::string ends_text =
            fmt::format("const {0} input[{1}_INPUT_SIZE], {0} output[{1}_OUTPUT_SIZE]", number, prefix);
        own += fmt::format("void {}({});\n", function, ends_text);
        given += fmt::format("int {}_in(void* memory, size_t bytes, {});\n", function, ends_text);
    }
    if (ends.has_state) {
        own += fmt::format("\n/* Each call is one step of a sequence. This begins another. */\nvoid {}_reset(void);\n",
                           name);
    }
    return fmt::format(R"(/* A network imported by ctnn-import, for C. */
#ifndef {0}_CTNN_H
#define {0}_CTNN_H

#include <stddef.h>
#include <stdint.h>

{2}
#ifdef __cplusplus
extern "C" {{
#endif

/* These work in one static block. To place it, compile the C++ file with -D{0}_SECTION='".name"'.
   The input and the output must not overlap. */
{3}
/* These work in your memory, which needs no alignment and keeps nothing between calls.
   They return 0, or -1 if it has fewer bytes than they need. */
{4}size_t {1}_memory_bytes(void);

#ifdef __cplusplus
}}
#endif
#endif
)",
                       prefix, name, macros, own, given);
}

std::string c_source(const std::string& name, const model_ends& ends, std::string network_header) {
    constexpr std::string_view guard = "#pragma once\n";
    network_header.erase(network_header.find('\n' + std::string(guard)) + 1, guard.size());

    const std::vector<entry> entries = entries_of(name, ends);
    std::string text = fmt::format(
        R"({0}
#include <ctnn/network/c_interface.hpp>

namespace {{
{3}
#ifdef {2}_SECTION
[[gnu::section({2}_SECTION)]]
#endif
ctnn::workspace<decltype({4})> {1}_memory;

}} // namespace

extern "C" std::size_t {1}_memory_bytes() {{ return ctnn::detail::unaligned_bytes<decltype({1}_memory)>; }}
)",
        network_header, name, macro_prefix(name),
        ends.has_state ? fmt::format("\nconstinit ctnn::stream {}_stream{{{}}};\n", name, c_network_name(name)) : "",
        entries[0].callee);
    for (const auto& [function, number, callee] : entries) {
        text += fmt::format(R"(
extern "C" int {1}_in(void* memory, std::size_t bytes, const {2}* input, {2}* output) {{
    return ctnn::detail::call_from_c<decltype({0}_memory), {4}, {5}>({3}, memory, bytes, input, output);
}}

extern "C" void {1}(const {2}* input, {2}* output) {{ {1}_in(&{0}_memory, sizeof {0}_memory, input, output); }}
)",
                            name, function, number == "int8_t" ? "std::int8_t" : number, callee, ends.input_size,
                            ends.output_size);
    }
    return ends.has_state ? text + fmt::format("\nextern \"C\" void {0}_reset() {{ {0}_stream.reset(); }}\n", name)
                          : text;
}

} // namespace ctnn::importer
