// The command line of ctnn-import.
#include "import_file.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <map>
#include <optional>
#include <string>

namespace {

using namespace ctnn::importer;

void add_csv_options(CLI::App& app, csv::options& csv) {
    app.option_defaults()->group("CSV columns, by name or by number from 1");
    auto* classify = app.add_option("--classify", csv.classify, "The column that holds each row's class");
    app.add_option("--predict", csv.predict, "The columns that hold numbers to predict")->excludes(classify);
    app.add_option("--ignore", csv.ignore, "The columns to leave out");
    app.add_option("--keep", csv.keep, "The columns that are inputs, though they look like row numbers");
    app.add_option("--categorical", csv.categorical, "The inputs whose cells are words, though some look like numbers");
    const std::map<std::string, csv::missing_cells> choices{{"drop", csv::missing_cells::drop},
                                                            {"fill", csv::missing_cells::fill}};
    app.add_option_function<std::string>(
           "--missing", [&csv, choices](const std::string& name) { csv.missing = choices.at(name); },
           "Leave out rows that lack a value, or fill in the median or the commonest word")
        ->check(CLI::IsMember(choices));
    app.add_flag("--plain", csv.plain)->group(""); // For ctnn_quantize() alone.

    // Marks go by name, since a semicolon or a tab is hard to pass through a shell or CMake.
    const auto add_mark = [&app](const char* flag, std::optional<char>& mark, const char* help,
                                 const std::map<std::string, char>& marks) {
        const auto store = [&mark, marks](const std::string& name) { mark = marks.at(name); };
        app.add_option_function<std::string>(flag, store, help)->check(CLI::IsMember(marks));
    };
    app.option_defaults()->group("CSV layout, where the file leaves it open");
    add_mark("--delimiter", csv.delimiter, "What separates cells",
             {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}});
    add_mark("--decimal", csv.decimal_mark, "The decimal mark", {{"point", '.'}, {"comma", ','}});
    app.add_option("--skip", csv.skip, "How many lines to pass over at the top")->check(CLI::Range(0, 1'000'000));
    auto* header = app.add_flag_callback("--header", [&csv] { csv.has_header = true; }, "The first row holds names");
    app.add_flag_callback("--no-header", [&csv] { csv.has_header = false; }, "Every row is data")->excludes(header);
    app.add_flag("--exact-classes", csv.exact_classes, "Take every distinct spelling as a class");
    app.add_flag("--keep-totals", csv.keep_totals, "Take a row that looks like totals as a sample");
}

void add_onnx_options(CLI::App& app, onnx::options& model) {
    app.option_defaults()->group("Models");
    app.add_option("--dim", model.dimensions, "NAME=LENGTH: the length of a dynamic axis")->allow_extra_args(false);
    app.add_option("--state", model.state, "INPUT=OUTPUT: state that a stream carries from step to step")
        ->allow_extra_args(false);
    app.add_option("--fix", model.fixed, "INPUT=VALUE: makes an input a constant")->allow_extra_args(false);
    app.add_option("--output", model.chosen, "The outputs, or other tensors, that the network gives");
    app.add_flag("--float", model.stays_float, "Compute a quantised model in float, rounding where it does");
    auto* inputs = app.add_option("--inputs", model.inputs, "A CSV file of inputs, a sample a row");
    auto* outputs =
        app.add_option("--outputs", model.outputs, "Their outputs, which the header asserts")->needs(inputs);
    inputs->needs(outputs);
    app.add_option("--tolerance", model.tolerance, "The error allowed there, times 1 + |output|")->needs(outputs);
}

} // namespace

int main(int argc, char** argv) {
    request job;
    try {
        CLI::App app(
            "Turns a CSV file, an ONNX or TensorFlow Lite model or a VNN-LIB property into a C++ header for ctnn.",
            "ctnn-import");
        app.add_option("file", job.input, "The file to import")->required();
        app.add_option("--name", job.name, "The name of the object that the header defines")->required();
        app.add_option("-o", job.output, "The header to write")->required();
        app.add_option("--c-source", job.c_source, "Write a model to this C++ file, and make the header one for C");
        app.add_option("--depfile", job.depfile, "Also write a Make rule that names every file that was read");
        app.add_flag_callback("--double", [&job] { job.scalar = scalar_type::float64; }, "Write double, not float");
        add_csv_options(app, job.csv);
        add_onnx_options(app, job.onnx);
        CLI11_PARSE(app, argc, argv);

        for (const std::string& note : import_file(job)) {
            fmt::print(stderr, "{}: note: {}\n", job.input.string(), note);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: error: %s\n", job.input.string().c_str(), error.what());
        return 1;
    }
}
