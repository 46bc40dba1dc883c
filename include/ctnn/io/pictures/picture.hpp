// What every picture function returns, and the names that users may give it.
// Technique: a failure is a value that travels on. Saving it gives the same error, so one check covers both steps.
#pragma once

#include <ctnn/io/header.hpp>
#include <ctnn/io/readable.hpp>
#include <ctnn/io/replace_file.hpp>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace ctnn {

/// True if it was drawn, and otherwise `error` says why not.
struct picture {
    std::string svg{}; ///< A whole file, which may also be pasted into HTML.
    std::string error{};

    explicit operator bool() const { return error.empty(); }

    /// After a failure, a file that was there is as it was.
    [[nodiscard]] write_result save(const std::filesystem::path& path) const {
        const std::error_code failure = *this ? io::replace_file(path, svg) : std::error_code{};
        const std::string why = failure ? failure.message() : error;
        return {why.empty() ? "" : io::cannot_write(path, why)};
    }
};

/// Names in braces, or any range of strings, such as a data set's `features`. There may be too few or too many.
class name_list {
public:
    static constexpr std::size_t most_columns = 24;

    name_list() = default;
    name_list(std::initializer_list<std::string_view> names) : names_(names.begin(), names.end()) {}

    template <std::ranges::input_range Names>
        requires std::convertible_to<std::ranges::range_value_t<Names>, std::string_view>
    name_list(const Names& names) {
        for (const auto& name : names) {
            if constexpr (std::is_pointer_v<std::ranges::range_value_t<Names>>) {
                names_.emplace_back(name == nullptr ? "" : name);
            } else {
                names_.emplace_back(name);
            }
        }
    }

    /// A name that is fit to draw, or `otherwise` if none was given.
    [[nodiscard]] std::string at(std::size_t index, const std::string& otherwise = "") const {
        return index < names_.size() && !names_[index].empty() ? io::printable(names_[index], most_columns) : otherwise;
    }

private:
    std::vector<std::string> names_;
};

} // namespace ctnn
