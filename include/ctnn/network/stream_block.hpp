// The forward walk of a stream for a block of steps: each layer takes the whole block before the next begins.
// Technique: each step's numbers lie together, so a layer with no faster way runs on one step after another. Each step
// gets the bits that it would get alone.
#pragma once

#include <ctnn/kernels/steps.hpp>
#include <ctnn/meta/walk.hpp>
#include <ctnn/network/memory_plan.hpp>
#include <ctnn/network/stream_state.hpp>
#include <ctnn/network/tables.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace ctnn::detail::inline CTNN_TARGET {

/// `Layers` is a `stream_layers`.
template <class Layers>
class block_pass {
    using graph = typename Layers::graph;
    using T = typename graph::value_type;
    using state = typename Layers::state;
    static constexpr std::size_t largest_own_workspace = 256 * 1024UL; ///< That suits a thread's stack.

    /// For each tensor, the one whose memory it is: itself, unless its layer only passes steps on.
    static constexpr auto home = [] {
        std::array<std::size_t, graph::depth + 1> owner{};
        for (std::size_t i = 1; i <= graph::depth; ++i) {
            const role_in_time& role = Layers::time.roles[i];
            const bool is_same = role.copies && role.delay == 0 && Layers::events[i - 1] == 0;
            owner[i] = is_same ? owner[graph::facts[i].reads[0]] : i;
        }
        return owner;
    }();

    /// A layer with state that begins afresh at each step has no use for a block.
    template <class Node>
    static constexpr bool takes_blocks =
        concepts::takes_blocks<Node> && Layers::template carries_state<Node> == concepts::stateful<Node>;

    template <class Node, std::size_t Steps>
    static constexpr std::size_t scratch_bytes() {
        if constexpr (takes_blocks<Node>) {
            return sizeof(typename Node::layer::template block_space<Steps>);
        } else {
            return planned_scratch<Node>;
        }
    }

    /// The input has a place too, so the caller's outputs may be its inputs.
    template <std::size_t Steps>
    static constexpr auto plan_for = hana::unpack(typename graph::nodes{}, []<class... Node>(Node... /*nodes*/) {
        constexpr std::size_t scratch[] = {0, scratch_bytes<Node, Steps>()...};
        std::array<memory_needs, graph::depth + 1> needs{};
        std::array<std::size_t, graph::depth + 1> last_reader{};
        for (std::size_t i = 0; i <= graph::depth; ++i) {
            needs[i] = {home[i] == i ? graph::facts[i].size * Steps * sizeof(T) : 0, scratch[i]};
            for (const std::size_t source : graph::facts[i].reads) {
                last_reader[home[source]] = i;
            }
        }
        return memory_plan(needs, last_reader, kernels::scratch_alignment);
    });

    /// The steps of a longer piece would not stay in the nearest caches.
    static constexpr std::size_t cached_bytes = 96 * 1024UL;

    template <std::size_t Steps = 64>
    static constexpr std::size_t fitting_steps() {
        if constexpr (!kernels::may_have_vectors || !Layers::is_accepted || Steps < 4) {
            return 1;
        } else if constexpr (plan_for<Steps>.bytes <= largest_own_workspace &&
                             (Steps <= 8 || plan_for<Steps>.bytes <= plan_for<1>.bytes + cached_bytes)) {
            return Steps;
        } else {
            return fitting_steps<Steps / 2>();
        }
    }

public:
    /// A longer block is taken in pieces of so many steps. With 1, blocks gain nothing. No flag changes it.
    static constexpr std::size_t most_steps = fitting_steps();

    static constexpr std::size_t workspace_bytes = [] {
        if constexpr (most_steps > 1) {
            return plan_for<most_steps>.bytes;
        } else {
            return std::size_t{0};
        }
    }();

    static void run(const auto& tables, state& all, const T* inputs, unsigned char* workspace, T* outputs,
                    std::size_t steps) {
        using first = typename graph::first::result;
        using last = typename graph::last::result;
        for (std::size_t done = 0; done < steps;) {
            const std::size_t count = before_next_event(all, steps - done < most_steps ? steps - done : most_steps);
            math::detail::copy_numbers(numbers_of<first>(workspace), inputs + (done * first::size),
                                       count * first::size);
            meta::walk<run_on_block, typename graph::nodes>::run(tables, all, workspace, count);
            math::detail::copy_numbers(outputs + (done * last::size), numbers_of<last>(workspace), count * last::size);
            all.count(count);
            done += count;
        }
    }

private:
    /// No layer begins in the middle of a piece.
    static std::size_t before_next_event(const state& all, std::size_t steps) {
        if (all.clock < Layers::settled) {
            for (const std::size_t event : Layers::events) {
                steps = event > all.clock && event - all.clock < steps ? event - all.clock : steps;
            }
        }
        return steps;
    }

    template <class Tensor>
    [[gnu::always_inline]] static T* numbers_of(unsigned char* workspace) {
        constexpr std::size_t offset = plan_for<most_steps>.offsets[home[Tensor::index]].result;
        return reinterpret_cast<T*>(workspace + offset);
    }

    template <class Space, class Node>
    [[gnu::always_inline]] static Space& scratch_of(unsigned char* workspace) {
        constexpr std::size_t offset = plan_for<most_steps>.offsets[Node::index].scratch;
        return *reinterpret_cast<Space*>(workspace + offset);
    }

    /// One step of the block, as the walk for a single step expects it.
    struct tensors_at {
        static constexpr bool is_planned = true;

        unsigned char* workspace;
        std::size_t step;

        template <class Tensor>
        [[nodiscard]] [[gnu::always_inline]] auto& at() const {
            return *reinterpret_cast<typename Tensor::values*>(numbers_of<Tensor>(workspace) + (step * Tensor::size));
        }

        template <class Node>
        [[nodiscard]] [[gnu::always_inline]] typename Node::layer::scratch_space& scratch() const {
            return scratch_of<typename Node::layer::scratch_space, Node>(workspace);
        }
    };

    template <class Node, class = typename Node::sources>
    struct run_on_block;

    template <class Node, class First, class... More>
    struct run_on_block<Node, tensor_list<First, More...>> {
        using layer = typename Node::layer;
        using result = typename Node::result;

        [[gnu::always_inline]] static void run(const auto& tables, state& all, unsigned char* workspace,
                                               std::size_t steps) {
            if constexpr (home[Node::index] == Node::index) {
                T* const y = numbers_of<result>(workspace);
                if (Layers::template waits<Node>(all, y, steps * result::size, Layers::template padding_of<Node>)) {
                    return;
                }
                const tensors_at first_step{workspace, 0};
                Layers::template resuming<Node>::begin_if_due(first_step, all);
                compute(tables, all, workspace, y, numbers_of<First>(workspace), steps);
            }
        }

        [[gnu::always_inline]] static void compute(const auto& tables, state& all, unsigned char* workspace, T* y,
                                                   const T* x, std::size_t steps) {
            const auto& table = detail::table_in<Node>(tables);
            if constexpr (takes_blocks<Node>) {
                auto& room = scratch_of<typename layer::template block_space<most_steps>, Node>(workspace);
                if constexpr (concepts::stateful<Node>) {
                    auto& own = static_cast<typename Layers::template state_slot<Node>&>(all).value;
                    layer::forward_block(room, table, y, x, steps, own);
                } else {
                    layer::forward_block(room, table, y, x, steps);
                }
            } else if constexpr (is_matrix()) {
                constexpr std::size_t lines = First::size / layer::matrix_inputs;
                kernels::affine_of_steps<definitions::step_window<layer::matrix_inputs>>(y, table, &x, steps * lines);
                if constexpr (!std::is_same_v<activation_of<Node>, linear>) {
                    kernels::map_steps<result::size>(y, steps, activation_of<Node>::forward, y);
                }
            } else if constexpr (concepts::has_form<Node, forms::activation>) {
                kernels::map_steps<result::size>(y, steps, activation_of<Node>::forward, x);
            } else if constexpr (is_plain_sum()) {
                kernels::map_steps<result::size>(y, steps, math::plus, x, numbers_of<More>(workspace)...);
            } else {
                kernels::repeat<false>(0, steps, 1, [&](std::size_t step) __attribute__((always_inline)) {
                    const tensors_at tensors{workspace, step};
                    Layers::template resuming<Node>::take_step(tables, tensors, all);
                });
            }
        }

        static constexpr bool is_plain_sum() {
            if constexpr (concepts::has_form<Node, forms::sum>) {
                return layer::form.right_weight == 1 && First::size == result::size &&
                       ((More::size == result::size) && ...);
            } else {
                return false;
            }
        }

        static constexpr bool is_matrix() {
            if constexpr (concepts::matrix<Node> && !concepts::stateful<Node>) {
                return Node::table::rows == layer::matrix_inputs + 1 &&
                       First::size / layer::matrix_inputs * Node::table::columns == result::size;
            } else {
                return false;
            }
        }
    };
};

} // namespace ctnn::detail::inline CTNN_TARGET
