// An imported VNN-LIB file denies its unsafe set, box by box.
#include "catch.hpp"

#include <ctnn/ctnn.hpp>
#include <ctnn/io/fingerprint.hpp>

#include "many_boxes.hpp"
#include "two_boxes.hpp"
#include "typed_sum.hpp"
#include "typed_tenth.hpp"

using difference = ctnn::network<ctnn::input<2>, ctnn::dense<1>>;

static_assert(ctnn::prove(difference{{.weights = {{1, -1}}, .biases = {0}}}, two_boxes).counterexample ==
              std::array{2.0F, -0.5F});
static_assert(ctnn::prove(difference{{.weights = {{0.99F, -1}}, .biases = {0}}}, two_boxes));
static_assert(ctnn::prove(difference{{.weights = {{0.99F, -1}}, .biases = {-0.15F}}}, two_boxes).counterexample[0] < 0);

// Declared as float32, "at most 0.1" and "at least 0.1" meet at 0.1F, and a sum is rounded.
constexpr ctnn::network<ctnn::input<1>, ctnn::dense<1>> identity{{.weights = {{1}}, .biases = {0}}};
static_assert(ctnn::prove(identity, typed_tenth).verdict == ctnn::verdict::violated);
static_assert(ctnn::prove(identity, typed_tenth).counterexample[0] == 0.1F);
static_assert(ctnn::prove(identity, typed_sum).verdict == ctnn::verdict::violated);

namespace {

struct table_subject {
    static constexpr ctnn::detail::proof_subject value{difference{}, many_boxes};
};
static_assert(ctnn::detail::fingerprint_of<table_subject>::value.claim != 0); // As ctnn_verify() needs.

} // namespace

TEST_CASE("a table of boxes keeps each box's limits, and whether they are strict") {
    const auto shifted_by = [](float shift) {
        return ctnn::prove(difference{{.weights = {{1, 5}}, .biases = {shift}}}, many_boxes);
    };
    CHECK(shifted_by(0.5F).verdict == ctnn::verdict::holds);
    CHECK(shifted_by(-0.99F).verdict == ctnn::verdict::holds);
    CHECK(shifted_by(-1).verdict == ctnn::verdict::violated);
    CHECK(shifted_by(0.51F).counterexample[0] > 7);
}
