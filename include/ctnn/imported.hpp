// ctnn.hpp, and the further layers and checks that imported models use.
// Technique: a second umbrella header keeps such ordinary words as `scaled` and `take` free for those who write
// `using namespace ctnn` and import nothing.
#pragma once

#include <ctnn/ctnn.hpp>

#include <ctnn/layers/choices.hpp>
#include <ctnn/layers/clipped_lstm.hpp>
#include <ctnn/layers/custom_cells.hpp>
#include <ctnn/layers/embedding.hpp>
#include <ctnn/layers/functions.hpp>
#include <ctnn/layers/hyperbolic.hpp>
#include <ctnn/layers/matmul.hpp>
#include <ctnn/layers/power.hpp>
#include <ctnn/layers/reduce.hpp>
#include <ctnn/layers/take.hpp>
#include <ctnn/layers/trigonometric.hpp>
#include <ctnn/network/feedback.hpp>
#include <ctnn/network/reproduces.hpp>
