// An imported VNN-LIB file denies its unsafe set, box by box.
#include <ctnn/ctnn.hpp>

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
