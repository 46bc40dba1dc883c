// What windows.h and Arduino.h define before a user includes us. The standard library is theirs to keep working.
#include <array>
#include <bit>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, modernize-macro-to-enum)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((long)((x) + 0.5))
#define sq(x) ((x) * (x))
#define bit(b) (1UL << (b))
#define word(...) makeWord(__VA_ARGS__)
#define F(text) (flash(text))
#define small char
#define interface struct
#define near
#define far
#define IN
#define OUT
#define PI 3.14
#define B1 1
// NOLINTEND(readability-identifier-naming, modernize-macro-to-enum)

#include <ctnn/imported.hpp>

static_assert(ctnn::mlp<2, 2, 1>{}({0, 1})[0] == 0.5F);
