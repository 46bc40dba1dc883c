#include "catch.hpp"
#include "shared_network.hpp"

TEST_CASE("objects built for SSE2 and for AVX2 share a network, wherever it lies") {
    if (!__builtin_cpu_supports("avx2")) {
        WARN("this processor has no AVX2");
        return;
    }
    struct alignas(64) {
        float before = 0; // Puts the rest one float past a boundary.
        shared_net::input_type input{1, -2, 3, -4, 5, -6, 7, -8, 9};
        shared_net net = drawn_with_avx2();
    } const odd;
    constexpr auto expected = shared_net::random(5)({1, -2, 3, -4, 5, -6, 7, -8, 9});
    CHECK(odd.net(odd.input) == expected);
    CHECK(run_with_avx2(odd.net, odd.input) == expected);
    CHECK(wrong_rows(odd.net, 63) == 0);
    CHECK(wrong_rows_with_avx2(odd.net, 63) == 0);
}
