// What a stream carries from call to call, and one step of a layer with it.
// Technique: the state is a class that inherits a slot for each layer that has some. A clock tells each layer when its
// input begins, and stops once all have begun.
#pragma once

#include <ctnn/layers/contract.hpp>
#include <ctnn/meta/slot.hpp>
#include <ctnn/network/forward.hpp>
#include <ctnn/network/one_step.hpp>

#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

/// A state is plain numbers, unless a built-in layer names another type.
template <class Node>
struct state_for {
    using type = state_of<Node>;
};

template <class Node>
    requires meta::built_in<typename Node::layer> && requires { typename Node::layer::state_type; }
struct state_for<Node> {
    using type = typename Node::layer::state_type;
};

/// `Steps` is a `one_step`.
template <class Steps>
struct stream_layers {
    using graph = typename Steps::graph;
    using T = typename graph::value_type;
    static constexpr auto& time = Steps::time;
    static constexpr bool is_accepted = Steps::complaint.empty();
    static constexpr std::size_t priming = is_accepted ? time.priming() : 0;

    /// A layer with state that reads no sequence, such as one after `last_step`, begins afresh at each call.
    template <class Node>
    static constexpr bool carries_state = concepts::stateful<Node> && time.roles[Node::index].resumes;

    template <class Node>
    static constexpr bool restarts = carries_state<Node> && Node::reads.size() > 1 && concepts::restarts<Node>;

    template <class Node>
    static constexpr bool repeats_first = carries_state<Node> && time.roles[Node::index].repeats_first;

    /// For how many steps a layer gives its padding, or zeros, and leaves its state alone.
    template <class Node>
    static constexpr std::size_t wait =
        is_accepted && (carries_state<Node> || (time.is_primed && time.roles[Node::index].pads))
            ? time.begin_of(Node::reads[0], priming)
            : 0;

    /// The times at which some layer changes what it does.
    static constexpr auto events = hana::unpack(typename graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
        return std::array<std::size_t, sizeof...(Node)>{wait<Node>...};
    });

    /// The time at which the clock stops.
    static constexpr std::size_t settled = hana::unpack(typename graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
        std::size_t latest = 0;
        for (const std::size_t after :
             {std::size_t{0}, wait<Node> + (restarts<Node> || repeats_first<Node> ? 1 : 0)...}) {
            latest = after > latest ? after : latest;
        }
        return latest;
    });

    template <class Node>
    struct stateless {};

    template <class Node>
    using state_slot = meta::slot<Node::index, typename state_for<Node>::type>;

    template <class Node>
    static auto base_for() {
        if constexpr (carries_state<Node>) {
            return hana::basic_type<state_slot<Node>>{};
        } else {
            return hana::basic_type<stateless<Node>>{};
        }
    }

    template <class Node>
    using base_of = typename decltype(base_for<Node>())::type;

    template <class Nodes>
    struct slots;

    template <class... Node>
    struct slots<hana::basic_tuple<Node...>> : base_of<Node>... {
        constexpr slots() : base_of<Node>{}... {} // Spelt out, since GCC 12 fails on `{}` among so many empty bases.
    };

    struct timer {
        std::size_t clock = 0;

        [[gnu::always_inline]] constexpr void count(std::size_t steps) {
            if constexpr (settled > 0) {
                clock += clock < settled ? steps : 0;
            }
        }
    };

    /// All zeros at first.
    struct state : slots<typename graph::nodes>, timer {};

    template <class Node>
    static constexpr T padding_of = static_cast<T>(time.roles[Node::index].padding);

    /// Gives a layer's output while it waits, and says whether it does.
    template <class Node, class Number>
    [[gnu::always_inline]] static constexpr bool waits(const timer& now, Number* y, std::size_t count, Number padding) {
        if constexpr (wait<Node> > 0) {
            if (now.clock < wait<Node>) [[unlikely]] {
                for (std::size_t i = 0; i < count; ++i) {
                    y[i] = padding;
                }
                return true;
            }
        }
        return false;
    }

    template <class Node, class = typename Node::sources>
    struct resuming;

    template <class Node, class First, class... More>
    struct resuming<Node, tensor_list<First, More...>> {
        using layer = typename Node::layer;

        template <class Tensors>
        [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void run(const auto& tables, Tensors& tensors,
                                                                             state& all) {
            if constexpr (is_accepted) {
                if (waits<Node>(all, tensors.template at<typename Node::result>().at, Node::result::size,
                                padding_of<Node>)) {
                    return;
                }
                begin_if_due(tensors, all);
                take_step(tables, tensors, all);
            }
        }

        [[gnu::always_inline]] static constexpr void begin_if_due([[maybe_unused]] auto& tensors,
                                                                  [[maybe_unused]] state& all) {
            if constexpr (restarts<Node>) {
                if (all.clock == wait<Node>) {
                    layer::restart(static_cast<state_slot<Node>&>(all).value, tensors.template at<More>()...);
                }
            } else if constexpr (repeats_first<Node>) {
                if (all.clock == wait<Node>) {
                    const auto& x = tensors.template at<First>();
                    static_cast<state_slot<Node>&>(all).value.fill([&](std::size_t i) { return x.at[i]; });
                }
            }
        }

        /// For a layer that has begun.
        template <class Tensors>
        [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void take_step(const auto& tables, Tensors& tensors,
                                                                                   state& all) {
            if constexpr (!carries_state<Node>) {
                run_layer<Node>::run(tables, tensors);
            } else if constexpr (restarts<Node>) {
                resume(tables, tensors, static_cast<state_slot<Node>&>(all).value, tensors.template at<First>());
            } else {
                resume(tables, tensors, static_cast<state_slot<Node>&>(all).value, tensors.template at<First>(),
                       tensors.template at<More>()...);
            }
        }

    private:
        template <class Tensors>
        [[gnu::always_inline]] CTNN_DETAIL_FLATTEN static constexpr void resume(const auto& tables, Tensors& tensors,
                                                                                auto& own, const auto&... x) {
            auto& y = tensors.template at<typename Node::result>();
            if constexpr (Tensors::is_planned && planned_scratch<Node> > 0 && requires {
                              layer::resume_in(tensors.template scratch<Node>(), detail::table_in<Node>(tables), own, y,
                                               x...);
                          }) {
                layer::resume_in(tensors.template scratch<Node>(), detail::table_in<Node>(tables), own, y, x...);
            } else {
                layer::resume(detail::table_in<Node>(tables), own, y, x...);
            }
        }
    };

    template <class Node>
    using resume_layer = resuming<Node>;
};

} // namespace ctnn::detail::inline CTNN_TARGET
