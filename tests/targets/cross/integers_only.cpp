// Every kind of integer layer on raw bytes. The test of this program's symbols finds no floating-point routine.
#include "../../quantize/networks.hpp"
#include "board.hpp"

using namespace int8_networks;

namespace {

template <class Net>
int differs_from_the_compiler() {
    static constexpr auto rows = random_inputs<Net, 3>(1);
    static constexpr auto in_int8 = quantize(drawn<Net>(1), rows);
    static constexpr auto integers = in_int8.integers;
    static constexpr auto bytes = in_int8.encode(rows[0].input);
    constexpr auto expected = integers(bytes);

    const auto* volatile hidden = &bytes;
    return integers(*hidden) == expected ? 0 : 1;
}

} // namespace

int firmware_main() {
    return differs_from_the_compiler<layered>() + differs_from_the_compiler<windowed>() +
           differs_from_the_compiler<branched>();
}
