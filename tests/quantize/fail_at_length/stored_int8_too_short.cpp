// error: the_stored_numbers_do_not_fit_this_int8_network
#include <ctnn/ctnn.hpp>
using namespace ctnn;

constexpr int8_network<network<input<2>, dense<1>>, int8_origin{.inputs = 1, .outputs = 1}> net{
    stored_int8{}, {2, 0.5, 0, 1, 0.5, 0}, {{/*weights*/ 3, /*bias*/ 0, /*ratio*/ 1 << 30, -2, /*zero*/ 0}}};
