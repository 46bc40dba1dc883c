// Damaged files are imported or refused: no crash, no other exception and no hang.
// CTNN_FUZZ_ROUNDS in the environment makes the run longer.
#pragma once

#include "importing.hpp"

#include <cstdlib>
#include <random>
#include <string_view>

namespace importing {

class damage {
public:
    std::size_t below(std::size_t end) { return random_() % end; }

    template <class List>
    auto& any_of(List& list) {
        return *std::next(std::begin(list), static_cast<int>(below(static_cast<std::size_t>(std::size(list)))));
    }

    void to_bytes(std::string& bytes) {
        const std::size_t at = below(bytes.size());
        const std::string_view marks = ",;\"\n\r\t.-e0 ";
        switch (below(4)) {
        case 0: bytes[at] = static_cast<char>(random_()); break;
        case 1: bytes[at] = any_of(marks); break;
        case 2: bytes.erase(at + 1, below(40)); break;
        default: bytes.insert(at, bytes.substr(below(bytes.size()), below(40)));
        }
    }

    void change_one(auto& list, const auto& change) {
        if (!list.empty()) {
            change(any_of(list));
        }
    }

private:
    std::mt19937_64 random_{1};
};

// `damaged(round)` writes a file and returns the job of importing it.
void survive(const auto& damaged) {
    const char* const wanted = std::getenv("CTNN_FUZZ_ROUNDS");
    const int rounds = wanted == nullptr ? 1000 : std::stoi(wanted);
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
        INFO("round " << round);
        request job = damaged(round);
        job.output = fs::path(SCRATCH_FOLDER) / "fuzz.hpp";
        job.name = "fuzz";
        try {
            ctnn::importer::import_file(job);
            ++accepted;
        } catch (const ctnn::importer::refusal& fault) {
            REQUIRE(*fault.what() != '\0');
        }
    }
    CHECK((accepted > rounds / 20 && accepted < rounds)); // Otherwise the damage tests only one side.
}

} // namespace importing
