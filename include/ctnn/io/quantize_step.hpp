// The body of the program that the CMake function `ctnn_quantize()` builds and runs.
// Technique: calibration runs natively, on rows that the compiler need never see, and only its result becomes source.
#pragma once

#include <ctnn/io/header.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/quantize.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <fstream>
#include <memory>
#include <span>
#include <vector>

namespace ctnn::io::inline CTNN_TARGET {

/// A file of rows as `ctnn-import --plain` writes it: the numbers in a row, and then all numbers.
struct calibration_file {
    const char* path;
};

/// How far an int8 network is from its original, on some rows.
struct quantization_loss {
    std::size_t rows = 0, same_class = 0;
    std::size_t worst_output = 0;
    double total_error = 0, worst_error = 0;
    math::range outputs{HUGE_VAL, -HUGE_VAL};

    template <class T, std::size_t Size>
    void include(const std::array<T, Size>& wanted, const std::array<T, Size>& got) {
        ++rows;
        same_class +=
            std::ranges::max_element(wanted) - wanted.begin() == std::ranges::max_element(got) - got.begin() ? 1U : 0U;
        for (std::size_t i = 0; i < Size; ++i) {
            const double error = std::abs(double{wanted[i]} - double{got[i]});
            total_error += error / Size;
            worst_output = error > worst_error ? i : worst_output;
            worst_error = (std::max)(error, worst_error);
            outputs = {math::smaller(outputs.lower, wanted[i]), math::larger(outputs.upper, wanted[i])};
        }
    }

    void print(const char* name, bool may_classify) const {
        std::printf("%s: on %zu rows the outputs span %.4g to %.4g. Their mean error is %.3g, and the largest is %.3g, "
                    "in output %zu\n",
                    name, rows, outputs.lower, outputs.upper, total_error / static_cast<double>(rows), worst_error,
                    worst_output);
        if (may_classify) {
            std::printf("%s: the largest output is the float network's on %zu of those rows (%.1f%%)\n", name,
                        same_class, 100 * static_cast<double>(same_class) / static_cast<double>(rows));
        }
    }
};

/// Quantises `folded`, which is `original` simplified, and writes it to `path` as `name`. It prints what was lost, and
/// returns the program's exit status.
template <concepts::network Net, concepts::network Folded, concepts::data Rows>
int quantize_step(const char* path, const char* name, const Net& original, const Folded& folded, const Rows& rows,
                  const int8_options& options = {}) {
    const std::unique_ptr<const int8_network<Folded>> in_int8(new auto(quantize(folded, rows, options)));
    const write_result written = write_header(path, name, *in_int8);
    if (!written) {
        std::fprintf(stderr, "%s: error: %s\n", name, written.error.c_str());
        return 1;
    }

    quantization_loss loss;
    std::vector<typename Net::output_type> outputs(2);
    for (const auto& row : std::span(std::data(rows), std::size(rows))) {
        outputs[0] = original(row.input);
        outputs[1] = (*in_int8)(row.input);
        loss.include(outputs[0], outputs[1]);
    }
    std::printf("%s: %zu bytes in int8, from %zu\n", name, sizeof *in_int8, sizeof original);
    loss.print(name, Net::output_size > 1 && in_int8->outputs_share_encoding());
    return 0;
}

template <concepts::network Net>
int quantize_step(const char* path, const char* name, const Net& original, const concepts::network auto& folded,
                  calibration_file file, const int8_options& options = {}) {
    std::ifstream numbers(file.path);
    std::size_t width = 0;
    if (!(numbers >> width) || width != Net::input_size) {
        std::fprintf(stderr, "%s: error: the rows of CALIBRATION have %zu numbers, but the network takes %zu\n", name,
                     width, Net::input_size);
        return 1;
    }
    std::vector<sample<Net::input_size, 0, typename Net::value_type>> rows;
    while (!(numbers >> std::ws).eof()) {
        for (auto& input : rows.emplace_back().input) {
            if (!(numbers >> input)) {
                std::fprintf(stderr, "%s: error: row %zu of CALIBRATION has a number out of range\n", name,
                             rows.size());
                return 1;
            }
        }
    }
    return quantize_step(path, name, original, folded, rows, options);
}

} // namespace ctnn::io::inline CTNN_TARGET
