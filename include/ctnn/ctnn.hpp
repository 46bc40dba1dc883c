// All of ctnn's freestanding core. Headers that write text are under ctnn/io/.
// Technique: the header of the error messages comes first, since a compiler prints the chain of includes above an
// error.
#pragma once

#include <ctnn/meta/sentence.hpp>

// GCC 12 takes a template's parameter to shadow a user's global of the same name, though that is declared later.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/arithmetic.hpp>
#include <ctnn/layers/constant.hpp>
#include <ctnn/layers/conv.hpp>
#include <ctnn/layers/dense.hpp>
#include <ctnn/layers/dropout.hpp>
#include <ctnn/layers/gru.hpp>
#include <ctnn/layers/input.hpp>
#include <ctnn/layers/join.hpp>
#include <ctnn/layers/layer_norm.hpp>
#include <ctnn/layers/lstm.hpp>
#include <ctnn/layers/pooling.hpp>
#include <ctnn/layers/prelu.hpp>
#include <ctnn/layers/rearrange.hpp>
#include <ctnn/layers/rnn.hpp>
#include <ctnn/layers/scale_shift.hpp>
#include <ctnn/layers/softmax.hpp>
#include <ctnn/layers/sparse.hpp>
#include <ctnn/layers/wrappers.hpp>
#include <ctnn/mlp.hpp>
#include <ctnn/network/data_set.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/network/stream.hpp>
#include <ctnn/network/trace.hpp>
#include <ctnn/prove/output_ranges.hpp>
#include <ctnn/prove/prove.hpp>
#include <ctnn/quantize/int8_stream.hpp>
#include <ctnn/quantize/quantize.hpp>
#include <ctnn/simplify/simplified.hpp>
#include <ctnn/train/gradient.hpp>
#include <ctnn/train/losses.hpp>
#include <ctnn/train/optimizers.hpp>
#include <ctnn/train/recipe.hpp>
#include <ctnn/train/regression_scores.hpp>
#include <ctnn/train/scaling.hpp>
#include <ctnn/train/schedules.hpp>
#include <ctnn/train/scores.hpp>
#include <ctnn/train/search.hpp>
#include <ctnn/train/split.hpp>
#include <ctnn/train/train.hpp>

#pragma GCC diagnostic pop
