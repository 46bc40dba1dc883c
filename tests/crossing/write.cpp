// Writes a header for each drawn network into a folder, and written.hpp, which gathers them.
#include "drawn.hpp"

#include <ctnn/io/header.hpp>

#include <fstream>

int main(int /*count*/, char** arguments) {
    const std::filesystem::path folder = arguments[1];
    std::ofstream all(folder / "written.hpp");
    std::string names;
    bool written = true;
    drawn::for_each([&]<std::size_t N>() {
        const std::string name = "written_" + std::to_string(N);
        written = written && ctnn::write_header(folder / (name + ".hpp"), name, drawn::net<N>);
        all << "#include \"" << name << ".hpp\"\n";
        names += (N == 0 ? "" : ", ") + name;
        if constexpr (N < drawn::stored_in_int8) {
            written = written && ctnn::write_header(folder / (name + "_int8.hpp"), name + "_int8", drawn::in_int8<N>());
            all << "#include \"" << name << "_int8.hpp\"\n";
        }
    });
    all << "inline constexpr auto written = std::tie(" << names << ");\n";
    return written && all ? 0 : 1;
}
