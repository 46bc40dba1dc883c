// Runs a job that is too long for one constant expression, under the compilers' default limits.
// Technique: the limits count each constant expression on its own. So a job is a value with `advance(budget)`, and
// stage N is a variable initialised by advancing a copy of stage N - 1.
//
// A job has `done()`, `advance(budget)`, `effort()` (what is left, or 0 if it cannot tell), `complaint()` and
// `result()`. A *plan* is a type whose `start()` returns the job.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ctnn::meta::inline CTNN_TARGET {

/// The definitions take the evaluator a step for each number, where its kernels take one for each row.
#ifdef CTNN_DEFINITIONS_ONLY
inline constexpr std::size_t slowdown = 16;
#else
inline constexpr std::size_t slowdown = 1;
#endif

/// The effort of one stage. A unit is about one operation on one lane, and at most one of Clang's 2^20 steps.
inline constexpr std::uint64_t stage_budget = 700'000 / slowdown;

/// GCC frees nothing within a chain of templates, and this many stages fill about 2 GB.
inline constexpr std::size_t template_stages = 40 * slowdown;

/// The declarations that `CTNN_DETAIL_STAGES` lays out.
inline constexpr std::size_t declared_stages = 512;

template <class Job>
constexpr Job advanced(Job job) {
    job.advance(stage_budget);
    return job;
}

template <class Plan, std::size_t Stage>
inline constexpr auto stage = advanced(stage<Plan, Stage - 1>);

/// A job that points into itself while it works does so in its own constructor. To GCC, an object that has ever held
/// the address of anything but a static variable is no constant.
template <class Plan, std::size_t Stage>
    requires(Stage != 0 && decltype(Plan::start())::advances_in_place)
inline constexpr auto stage<Plan, Stage> = decltype(Plan::start())(stage<Plan, Stage - 1>, stage_budget);

template <class Plan>
inline constexpr auto stage<Plan, 0> = Plan::start();

template <class Plan>
inline constexpr std::uint64_t stages_needed = stage<Plan, 0>.effort() / stage_budget;

/// The stage at which the job stands after `Steps` more from `From`: an earlier one, if it was done by then.
/// It halves the distance, so that the templates nest 9 deep for 512 stages, and a finished job costs nothing more.
template <class Plan, std::size_t From, std::size_t Steps>
constexpr std::size_t reach() {
    if constexpr (stage<Plan, From>.done() || Steps == 0) {
        return From;
    } else if constexpr (Steps == 1) {
        return stage<Plan, From + 1>.done() ? From + 1 : From + Steps; // Either way, this evaluates the stage.
    } else {
        return reach<Plan, reach<Plan, From, Steps / 2>(), Steps - (Steps / 2)>();
    }
}

/// The job after at most `Limit` stages. One that is known to need more is not begun.
template <class Plan, std::size_t Limit, std::size_t Steps = Limit>
inline constexpr std::size_t last_stage = reach<Plan, 0, (stages_needed<Plan> < Limit ? Steps : 0)>();

/// Why the job has no result, if it has none. `Plan::next_form(limit)` says how to go on with one that is too long.
template <class Plan, std::size_t Limit>
inline constexpr sentence staged_complaint =
    stage<Plan, last_stage<Plan, Limit>>.complaint() |
    require(stage<Plan, last_stage<Plan, Limit>>.done(), "this job needs ",
            stages_needed<Plan> < Limit ? "more than " : "about ",
            stages_needed<Plan> < Limit ? Limit : stages_needed<Plan> + 1, " stages, but this form has ", Limit, ": ",
            stages_needed<Plan> < declared_stages && Limit < declared_stages ? Plan::as_declarations
                                                                             : Plan::as_build_step);

template <class Plan, std::size_t Limit>
struct unchecked_result {
    static constexpr auto value = stage<Plan, last_stage<Plan, Limit>>.result();
};

/// `staged_result<Plan, Limit>::value` is the job's result, or a compile error that says why it has none.
template <class Plan, std::size_t Limit>
using staged_result = accepted<staged_complaint<Plan, Limit>, unchecked_result<Plan, Limit>>;

/// The arguments of a macro, kept for as long as its job runs: a named constant by address, and a temporary by value.
template <class... Arguments>
constexpr auto hold(Arguments&&... arguments) {
    const auto hold_one = []<class Argument>(Argument&& argument) {
        if constexpr (std::is_lvalue_reference_v<Argument>) {
            return [address = &argument]() -> const auto& { return *address; };
        } else {
            return [value = argument]() -> const auto& { return value; };
        }
    };
    return boost::hana::make_basic_tuple(hold_one(static_cast<Arguments&&>(arguments))...);
}

/// The plan of a macro: `Kind::start` applied to what `Source::arguments()` holds.
template <class Kind, class Source>
struct held_plan : Kind {
    static constexpr auto held = Source::arguments();
    static constexpr auto start() {
        return boost::hana::unpack(held, [](const auto&... argument) { return Kind::start(argument()...); });
    }
};

/// The plan of a template: `Kind::start` applied to named constants.
template <class Kind, const auto&... Arguments>
struct named_plan : Kind {
    static constexpr auto start() { return Kind::start(Arguments...); }
};

template <std::size_t Stage>
struct stage_mark {};

} // namespace ctnn::meta::inline CTNN_TARGET

// Declares `space::plan`, and evaluates its stages one declaration at a time. GCC collects its evaluator's garbage
// only after a function definition at namespace scope, which is what the empty functions are for.
// clang-format off
#define CTNN_DETAIL_STAGES(space, kind, ...) \
    namespace space { \
    struct source { \
        static constexpr auto arguments() { return ::ctnn::meta::hold(__VA_ARGS__); } \
    }; \
    using plan = ::ctnn::meta::held_plan<kind, source>; \
    CTNN_DETAIL_64(0) CTNN_DETAIL_64(1) CTNN_DETAIL_64(2) CTNN_DETAIL_64(3) \
    CTNN_DETAIL_64(4) CTNN_DETAIL_64(5) CTNN_DETAIL_64(6) CTNN_DETAIL_64(7) \
    }
#define CTNN_DETAIL_64(a) \
    CTNN_DETAIL_8(a##0) CTNN_DETAIL_8(a##1) CTNN_DETAIL_8(a##2) CTNN_DETAIL_8(a##3) \
    CTNN_DETAIL_8(a##4) CTNN_DETAIL_8(a##5) CTNN_DETAIL_8(a##6) CTNN_DETAIL_8(a##7)
#define CTNN_DETAIL_8(a) \
    CTNN_DETAIL_1(0##a##0) CTNN_DETAIL_1(0##a##1) CTNN_DETAIL_1(0##a##2) CTNN_DETAIL_1(0##a##3) \
    CTNN_DETAIL_1(0##a##4) CTNN_DETAIL_1(0##a##5) CTNN_DETAIL_1(0##a##6) CTNN_DETAIL_1(0##a##7)
#define CTNN_DETAIL_1(octal) \
    [[maybe_unused]] inline void collect( \
        ::ctnn::meta::stage_mark<(octal)> /*mark*/, \
        ::ctnn::meta::stage_mark<::ctnn::meta::last_stage<plan, ::ctnn::meta::declared_stages, (octal)>> /*reached*/) {}
// clang-format on
