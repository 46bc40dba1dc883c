#include "shared_network.hpp"

shared_net drawn_with_avx2() { return shared_net::random(5); }

shared_net::output_type run_with_avx2(const shared_net& net, const shared_net::input_type& input) { return net(input); }

int wrong_rows_with_avx2(const shared_net& net, std::size_t rows) { return wrong_rows(net, rows); }
