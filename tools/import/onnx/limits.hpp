// The largest ONNX model. The limits bound the importer's time and memory, and what a compiler is then asked to do.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ctnn::importer::onnx {

inline constexpr std::int64_t newest_opset = 26; // whose text the operators follow

inline constexpr std::size_t most_mebibytes = 128;
inline constexpr std::int64_t most_numbers = 16'000'000; // in one tensor, in all stored tensors, and in the header
inline constexpr std::int64_t most_computed =
    250'000; // in a tensor that depends on the input, and so lies on the stack
inline constexpr std::size_t most_int8_weights = 1'500'000; // The compiler takes a step for each.
inline constexpr std::size_t most_axes = 8;
inline constexpr std::int64_t most_window = 4096; // a window's size, stride, dilation or padding along one axis
inline constexpr std::size_t most_places = 4096;  // that one `take` lists
inline constexpr std::size_t most_sources = 250;  // of one layer: Clang expands no longer a fold
inline constexpr std::size_t most_nodes = 20'000; // with those of each call of a function
inline constexpr std::size_t most_call_depth = 32;
inline constexpr std::size_t most_layers = 800;
inline constexpr std::size_t most_draft_layers = 10 * most_layers; // before fusion
inline constexpr std::size_t most_checked_rows = 1000;

// Beyond these, checked rows go into a program. One call must fit Clang's limit on steps, and all of them GCC's memory.
inline constexpr std::int64_t most_effort_of_a_check = 700'000;
inline constexpr std::int64_t most_effort_of_checks = 10 * most_effort_of_a_check;

// Folding constants may handle this many numbers. It grows with the file, so that a small one cannot cause much work.
constexpr std::int64_t most_folded(std::int64_t stored_numbers) { return 2'000'000 + (64 * stored_numbers); }

} // namespace ctnn::importer::onnx
