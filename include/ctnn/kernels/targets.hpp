// The one place that chooses between an operation's definition and its kernels, which are faster ways to the same bits.
// Technique: a target is a namespace. `simd::affine` names that target's kernel if it has one, and otherwise, by way of
// the using-directive, the definition.
#pragma once

#include <ctnn/math/processor.hpp>

namespace ctnn::definitions::inline CTNN_TARGET {}

/// The compiler's interpreter of constant expressions, which pays for each operation and little for each lane.
namespace ctnn::kernels::inline CTNN_TARGET::evaluator {
using namespace definitions;
}

/// A processor with vector registers.
namespace ctnn::kernels::inline CTNN_TARGET::simd {
using namespace definitions;
}

/// A microcontroller, where loads are a third of the work and code costs flash.
namespace ctnn::kernels::inline CTNN_TARGET::scalar_core {
using namespace definitions;
}

/// The same with Arm's Helium. It flushes denormals to zero, so only integers go through it.
namespace ctnn::kernels::inline CTNN_TARGET::helium {
using namespace scalar_core;
}

#if defined(__ARM_FEATURE_MVE) && !defined(__ARM_BIG_ENDIAN)
#define CTNN_DETAIL_HELIUM true
#else
#define CTNN_DETAIL_HELIUM false
#endif

namespace ctnn::kernels::inline CTNN_TARGET {

#ifdef CTNN_DEFINITIONS_ONLY
namespace in_compiler = definitions;
namespace on_processor = definitions;
#elif CTNN_DETAIL_REGISTER_BYTES > 0
namespace in_compiler = evaluator;
namespace on_processor = simd;
#elif CTNN_DETAIL_HELIUM
namespace in_compiler = evaluator;
namespace on_processor = helium;
#else
namespace in_compiler = evaluator;
namespace on_processor = scalar_core;
#endif

/// Whether long jobs in the compiler keep their tables as vectors, which only its kernels can read.
#ifdef CTNN_DEFINITIONS_ONLY
inline constexpr bool evaluates_in_lanes = false;
#else
inline constexpr bool evaluates_in_lanes = true;
#endif

} // namespace ctnn::kernels::inline CTNN_TARGET
