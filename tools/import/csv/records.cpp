#include "records.hpp"

#include "limits.hpp"
#include "unicode.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace ctnn::importer::csv {
namespace {

// Removes the first line from `text` and returns it with its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    text.remove_prefix(line.size());
    return line;
}

// Text that was pasted from a web page brings no-break spaces.
std::string_view trimmed(std::string_view cell) {
    for (std::size_t before = 0; std::exchange(before, cell.size()) != cell.size();) {
        for (const std::string_view blank : {" ", "\t", "\xC2\xA0"}) {
            cell.remove_prefix(cell.starts_with(blank) ? blank.size() : 0);
            cell.remove_suffix(cell.ends_with(blank) ? blank.size() : 0);
        }
    }
    return cell;
}

// Gathers what libcsv's callbacks report.
struct collector {
    std::size_t most_cells; // in a record
    parsed_text result{};
    record current{};
    bool inside_record = false;
    std::size_t cell_count = 0;

    void fail(std::string_view cause) {
        if (!result.fault) {
            result.fault = fmt::format("line {}, column {}: {}", current.line, current.cells.size() + 1, cause);
        }
    }

    static void on_cell(void* bytes, std::size_t size, void* context) {
        auto& self = *static_cast<collector*>(context);
        if (self.result.fault) {
            return;
        }
        if (self.current.cells.size() == self.most_cells) {
            self.fail(fmt::format("the limit is {} columns", self.most_cells));
        } else if (++self.cell_count > most_values) {
            self.fail(fmt::format("the limit is {} cells", most_values));
        } else {
            self.current.cells.emplace_back(trimmed({static_cast<const char*>(bytes), size}));
        }
    }

    static void on_line_end(int /*terminator*/, void* context) {
        auto& self = *static_cast<collector*>(context);
        record finished = std::exchange(self.current, {});
        if (finished.used_width() > 0) {
            self.result.records.push_back(std::move(finished));
        }
        self.inside_record = false;
    }
};

} // namespace

std::size_t record::used_width() const {
    const auto last = std::find_if(cells.rbegin(), cells.rend(), [](const std::string& cell) { return !cell.empty(); });
    return static_cast<std::size_t>(cells.rend() - last);
}

parsed_text parse_records(std::string_view text, char delimiter, std::size_t skip, std::size_t most_records,
                          std::size_t most_cells) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser, text.size() + 1); // The buffer grows by this much, so a huge cell costs one allocation.

    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);

    constexpr std::string_view open_quote = "a quote opens here and is not closed properly";
    collector rows{most_cells};
    // libcsv counts no lines, so it is fed one at a time.
    for (std::size_t number = 1; !text.empty() && !rows.result.fault; ++number) {
        if (rows.result.records.size() == most_records) {
            return std::move(rows.result);
        }
        const std::string_view line = take_line(text);
        if (number <= skip) {
            continue;
        }
        if (!is_utf8(line)) {
            rows.result.fault = fmt::format("line {}: the text is not UTF-8; save the file as CSV in UTF-8", number);
        }
        // A stray quote within a line is just text (12" pipe). One that runs on past its line could swallow rows.
        csv_set_opts(&parser, rows.inside_record ? CSV_REPALL_NL | CSV_STRICT : CSV_REPALL_NL);
        if (!std::exchange(rows.inside_record, true)) {
            rows.current.line = number;
        }
        if (csv_parse(&parser, line.data(), line.size(), collector::on_cell, collector::on_line_end, &rows) !=
            line.size()) {
            rows.fail(open_quote);
        }
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, collector::on_cell, collector::on_line_end, &rows) != 0) {
        rows.fail(open_quote);
    }
    return std::move(rows.result);
}

} // namespace ctnn::importer::csv
