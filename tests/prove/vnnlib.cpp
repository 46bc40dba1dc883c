// VNN-LIB text to header text. vnnlib_claims.cpp compiles such headers and proves them.
#include "catch.hpp"

#include "vnnlib/write_header.hpp"

#include <string>

using namespace ctnn::importer;

namespace {

std::string header_of(const std::string& text, scalar_type scalar = scalar_type::float32) {
    notes remarks;
    try {
        const std::string header = vnnlib::write_header(text, "claim", scalar, remarks);
        return remarks.empty() ? header : remarks[0] + header;
    } catch (const refusal& refused) {
        return std::string("refused: ") + refused.what();
    }
}

const std::string declared = "(declare-const X_0 Real)\n(declare-const Y_0 Real)\n";
const std::string boxed = declared + "(assert (>= X_0 0))\n(assert (<= X_0 1))\n";

std::string limited_by(const std::string& limits, scalar_type scalar = scalar_type::float32) {
    return header_of(declared + "(assert (and " + limits + " (> Y_0 0)))", scalar);
}

std::string typed(const std::string& type, const std::string& conditions, const std::string& output_type = "") {
    return header_of(fmt::format("(declare-network n (declare-input X {} []) (declare-output Y {} [2]))"
                                 "(assert (and (>= X -1) (<= X 1) {}))",
                                 type, output_type.empty() ? type : output_type, conditions));
}

} // namespace

TEST_CASE("a box holds exactly the numbers within its decimal limits") {
    // 0.1F and 0.1 are both above a tenth. 0.7F and 0.7 are both below seven tenths.
    CHECK_THAT(limited_by("(>= X_0 -1) (<= X_0 0.1)"), ContainsSubstring("{0.099999994F}"));
    CHECK_THAT(limited_by("(>= X_0 0.7) (<= X_0 1)"), ContainsSubstring("{0.70000005F}"));
    CHECK_THAT(limited_by("(>= X_0 -1) (<= X_0 0.1)", scalar_type::float64),
               ContainsSubstring("{0.09999999999999999}"));
    CHECK_THAT(limited_by("(> X_0 0.5) (<= X_0 1)"), ContainsSubstring("{0.50000006F}"));
    CHECK_THAT(limited_by("(>= X_0 0.50000000000000000000001) (<= X_0 1)"), ContainsSubstring("{0.50000006F}"));
    CHECK_THAT(limited_by("(<= (* -2 X_0) 1) (<= X_0 1)"), ContainsSubstring("{-0.5F}"));
    CHECK_THAT(limited_by("(= X_0 0.1)"), ContainsSubstring("the claim is about the nearest, 0.1"));
}

TEST_CASE("constants and arithmetic follow the declared element type") {
    // The float nearest to a tenth is 0.10000000149011612, and 16777217 is no float.
    const auto [type, conditions, part] = GENERATE(table<std::string, std::string, std::string>({
        {"float32", "(<= X 0.1) (>= Y[0] 0.1)", "{0.1F}},\n        !(ctnn::out<0> >= 0.10000000149011612)"},
        {"float64", "(<= X 0.1) (>= Y[0] 0.1)", "<double, 1>{0.1}},\n        !(ctnn::out<0> >= 0.1)"},
        {"real", "(<= X 0.1) (>= Y[0] 0.1)", "{0.099999994F}"},
        {"float32", "(< X 0.1) (> Y[0] 0)", "{0.099999994F}"},
        {"float32", "(> Y[0] (+ 16777216.0 1.0))", "out<0> > 16777216.0)"},
        {"float32", "(> Y[0] 1.00000005960464477539062501)", "out<0> > 1.0000001192092896)"},
        {"float32", "(> (- Y[0] Y[1]) 0.0)", "!(ctnn::out<0> - ctnn::out<1> > 0.0)"},
        {"float32", "(> (* -2.0 Y[0]) Y[1])", "!(-2.0 * ctnn::out<0> - ctnn::out<1> > 0.0)"},
        {"float32", "(> (+ Y[0] Y[1]) 1.0)", "out<0> + ctnn::out<1> > 1.0000000596046448)"}, // 1 + 2^-24
        {"float32", "(<= 1.0 (* 3.0 Y[0]))", "!(3.0 * ctnn::out<0> >= 0.9999999701976776)"}, // 1 - 2^-25
        {"float32", "(>= (+ Y[0] Y[1]) 16777218.0)", "out<1> > 16777217.0)"}, // The tie goes to 16777216.
        {"float32", "(> (+ Y[0] Y[1]) X)", "range{0.99999988"},
        {"float32", "(> (* 3.0 Y[0]) Y[1])", "range{2.9999996"},
        {"float32", "(> X 0.5) (< X 0.50000006) (> Y[0] 0)", "refused: the box is empty"},
        {"float32", "(> Y[0] 1e39)", "refused: line 1: a number here is beyond its type"},
    }));
    CHECK_THAT(typed(type, conditions), ContainsSubstring(part));
    CHECK_THAT(typed("float32", "(> Y[0] X)", "float64"), ContainsSubstring("must have one element type"));
}

TEST_CASE("other spellings give the same header") {
    const std::string clean = header_of(boxed + "(assert (>= Y_0 -2.5))");
    REQUIRE_THAT(clean, ContainsSubstring("!(ctnn::out<0> >= -2.5)"));
    const auto text = GENERATE_COPY(
        "\xEF\xBB\xBF; (comment\r\n(set-logic QF_LRA)\r\n" + boxed + "(assert\t(>= Y_0 (- 2.5)));\r(check-sat)",
        declared + "(assert (<= 0.0 X_0 1e0))(assert (not (< Y_0 (/ -5 2))))",
        std::string(
            "(vnnlib-version <2.0>) (declare-network n (declare-input X float32 [1, 1]) (declare-output Y real []))"
            "(assert (and (>= X[0, 0] 0) (<= X [0,0] 1))) (assert (>= (+ Y 2.5) 0))"));
    CHECK(header_of(text) == clean);
}

TEST_CASE("what cannot be a claim is refused, by line where it has one") {
    const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
        {boxed + "(assert (> (* Y_0 X_0) 0))", "line 5: this product is not linear"},
        {boxed + "\r\n(assert (> Y_1 0))", "line 6: \"Y_1\" is neither a number nor declared"},
        {boxed + "(assert (> Y_0 0,5))", "line 5: \"0,5\" is neither"},
        {boxed + "(assert (> (abs Y_0) 0))", "line 5: \"abs\" is not one of"},
        {boxed + "(assert (> Y_0 1e400))", "line 5: a number here is beyond"},
        {boxed + "(assert (> Y_0 (/ 1 0)))", "divided by zero"},
        {boxed + "(assert (> Y_0))", "line 5: \">\" has too few operands"},
        {boxed + "(assert (> Y_0 0)", "line 5: a bracket is never closed"},
        {boxed + "(assert (> Y_0 0)))", "line 5: this ) closes nothing"},
        {boxed + "(declare-const Z Real)", "line 5: \"Z\" is neither an input"},
        {boxed + "(declare-const X_99999 Real)", "line 5: the limit is 65536 inputs"},
        {boxed + "(push 1)", "line 5: \"push\" is not a declaration"},
        {boxed + std::string(100, '('), "nest more than 64 deep"},
        {boxed + "(assert (> Y_0 0)) (assert (> X_0 1))", "the box is empty"},
        {declared + "(assert (> Y_0 0)) (assert (> X_0 0))", "input 0 has no upper limit"},
        {boxed, "asserts nothing about an output"},
        {"", "declares no input"},
    }));
    CHECK_THAT(header_of(text), ContainsSubstring("refused: ") && ContainsSubstring(message));
}
