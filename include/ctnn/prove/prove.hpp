// The ways to prove a claim: a plain call, a chain of constant expressions, and a chain of declarations.
// All run the same job, as does the CMake function `ctnn_verify()`.
// Technique: a reference as a template argument hands a constant of any size to a template, with no copy in its name.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <ctnn/meta/boxed.hpp>
#include <ctnn/meta/stages.hpp>
#include <ctnn/prove/answer.hpp>
#include <ctnn/prove/claim.hpp>
#include <ctnn/prove/deadline.hpp>
#include <ctnn/prove/pairs.hpp>
#include <ctnn/prove/problem.hpp>
#include <ctnn/prove/proof_job.hpp>

#include <cstddef>
#include <cstdint>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

template <class Net>
using answer_for = proof_answer<typename Net::value_type, Net::input_size, Net::output_size>;

/// In place of both problem and job when a claim does not fit its network. It carries that out to the user's line.
template <meta::sentence Complaint>
struct misfit {
    [[nodiscard]] constexpr bool done() const { return true; }
    [[nodiscard]] constexpr std::uint64_t effort() const { return 0; }
    [[nodiscard]] constexpr meta::sentence complaint() const { return Complaint; }
    [[nodiscard]] constexpr bool result() const { return false; }
};

template <concepts::provable Net, concepts::claim Claim>
constexpr auto pose(const Net& net, const Claim& claim) {
    if constexpr (claim_complaint<Net, Claim>.empty()) {
        return problem<Net, Claim>(net, claim);
    } else {
        return misfit<claim_complaint<Net, Claim>>{};
    }
}

template <const auto& Net, const auto& Claim>
inline constexpr auto posed = pose(Net, Claim);

struct proving_kind {
    static constexpr const char* as_declarations = "use CTNN_PROVED";
    static constexpr const char* as_build_step = "use the CMake function ctnn_verify()";

    template <class Net, class Claim>
    static constexpr auto start(const problem<Net, Claim>& given) {
        return proof_job<problem<Net, Claim>, true>(given);
    }

    template <meta::sentence Complaint>
    static constexpr auto start(misfit<Complaint> given) {
        return given;
    }
};

} // namespace detail::inline CTNN_TARGET

/// Decides a claim at run time, or in one constant expression if the proof is short.
template <concepts::provable Net, concepts::claim Claim>
CTNN_PER_TARGET [[nodiscard]] constexpr detail::answer_for<Net> prove(const Net& net, const Claim& claim,
                                                                      proof_budget budget = {}) {
    static_assert(meta::accepted<detail::claim_complaint<Net, Claim>>{});
    if constexpr (detail::claim_complaint<Net, Claim>.empty()) {
        using problem = detail::problem<Net, Claim>;
        detail::require_fit_for_compiler<Net>();
        const detail::deadline end(budget);
        const meta::boxed<problem> posed(net, claim);
        meta::boxed<detail::proof_job<problem>> job(posed.value, detail::search_options{end.operations});
        do {
            job.value.advance(end.turn);
        } while (!job.value.done() && !end.has_passed());
        return job.value.result();
    } else {
        return {};
    }
}

/// True, or else a compile error that shows a counterexample or says how to go on.
template <const auto& Net, const auto& Claim>
inline constexpr bool proved =
    sizeof(meta::staged_result<meta::named_plan<detail::proving_kind, detail::posed<Net, Claim>>,
                               meta::template_stages>) != 0;

} // namespace ctnn

// clang-format off

/// `CTNN_PROVED(net, claim);` is `static_assert(proved<net, claim>)` for longer proofs.
#define CTNN_PROVED(...)                                                                                               \
    _Pragma("GCC diagnostic push")                                                                                     \
    CTNN_DETAIL_ALLOW_COUNTER                                                                                          \
    CTNN_DETAIL_PROVED(CTNN_DETAIL_NUMBERED(__COUNTER__), __VA_ARGS__)

#ifdef __clang__ // Newer versions call `__COUNTER__` an extension under -Wpedantic.
#define CTNN_DETAIL_ALLOW_COUNTER _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")
#else
#define CTNN_DETAIL_ALLOW_COUNTER
#endif

#define CTNN_DETAIL_NUMBERED(number) CTNN_DETAIL_PASTED(ctnn_proof_, number)

// The number differs from one source file to another, so the namespace lies in an unnamed one.
// The `pop` matches the `push` of CTNN_PROVED.
#define CTNN_DETAIL_PROVED(space, ...)                                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wunused-function\"")                                                            \
    namespace {                                                                                                        \
    CTNN_DETAIL_STAGES(space, ::ctnn::detail::proving_kind, ::ctnn::detail::pose(__VA_ARGS__))                         \
    }                                                                                                                  \
    _Pragma("GCC diagnostic pop")                                                                                      \
    static_assert(sizeof(::ctnn::meta::staged_result<space::plan, ::ctnn::meta::declared_stages>) != 0)
// clang-format on
