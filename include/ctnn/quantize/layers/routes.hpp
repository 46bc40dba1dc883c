// Where the outputs of a layer that only moves numbers come from.
// Technique: a layer with a form has its routes as strides, which cost neither flash nor time to compile. For any other
// the compiler lists a place for each output.
//
// Routes have a `size`, `sources`, `has_constant` and `constant`; `walk(visit)`, which calls
// `visit(output, source, index)` for each output that is not that constant; and `copy(y, x...)`, which copies those.
#pragma once

#include <ctnn/definitions/views.hpp>
#include <ctnn/kernels/int8.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/layers/parameters.hpp>
#include <ctnn/network/terms.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>

#include <cstddef>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

template <tensor_shape Output, forms::strided Form>
struct strided_routes {
    static constexpr std::size_t size = Output.size();
    static constexpr std::size_t sources = 1;
    static constexpr bool has_constant = false;
    static constexpr double constant = 0;

    static constexpr view seen{
        Output,
        Form.first,
        {Form.stride[0], Form.stride[1], Form.stride[2], Form.stride[3], Form.stride[4], Form.stride[5]}};

    static constexpr void walk(const auto& visit) {
        for_each_element<seen>([&](std::size_t i, std::size_t at) { visit(i, 0, at); });
    }

    /// A line of the output at a time.
    static constexpr void copy(byte* y, const byte* x) {
        constexpr std::size_t length = Output.along(-1);
        constexpr view lines{
            Output.with(-1, 1),
            seen.first,
            {seen.stride[0], seen.stride[1], seen.stride[2], seen.stride[3], seen.stride[4], seen.stride[5]}};
        for_each_element<lines>([&](std::size_t line, std::size_t at) {
            kernels::copy_bytes<length, seen.stride[Output.rank - 1]>(y + (line * length), x + at);
        });
    }
};

/// The sources have these lengths along `Axis`, and lie end to end from `Before` on. The rest is the constant.
template <tensor_shape Output, int Axis, std::size_t Before, double Constant, std::size_t... Length>
struct stacked_routes {
    static constexpr std::size_t size = Output.size();
    static constexpr std::size_t sources = sizeof...(Length);
    static constexpr bool has_constant = (Length + ...) < Output.along(Axis);
    static constexpr double constant = Constant;

    static constexpr void walk(const auto& visit) {
        for_each_run([&]<std::size_t Count>(std::size_t first, std::size_t source, std::size_t at) {
            for (std::size_t i = 0; i < Count; ++i) {
                visit(first + i, source, at + i);
            }
        });
    }

    static constexpr void copy(byte* y, const auto*... x) {
        const byte* const all[] = {x...};
        for_each_run([&]<std::size_t Count>(std::size_t first, std::size_t source, std::size_t at) {
            kernels::copy_bytes<Count>(y + first, all[source] + at);
        });
    }

private:
    static constexpr void for_each_run(const auto& visit) {
        constexpr std::size_t step = Output.after(Axis);
        constexpr std::size_t lines = Output.before(Axis);
        for (std::size_t line = 0; line < lines; ++line) {
            std::size_t first = (line * (size / lines)) + (Before * step);
            std::size_t source = 0;
            using in_order = const std::size_t[];
            static_cast<void>(in_order{(visit.template operator()<Length * step>(first, source++, line * Length * step),
                                        first += Length * step)...});
        }
    }
};

/// For a layer with no parameters. `Places` is the `end_to_end` of its sources.
template <class Node, class Places>
struct route_list {
    typename Places::place from[Node::result::size]; ///< `Places::size` stands for the layer's constant.
    double constant = 0;
    std::size_t constants = 0; ///< Counts a change of value, so it is at most 1 if there is only one.
    bool in_place = Places::sources == 1 && Places::size == Node::result::size;

    constexpr route_list() { terms_of<Node>::list(no_parameters{}, *this); }

    constexpr void add(std::size_t output, std::size_t source, std::size_t index, double /*weight*/) {
        from[output] = Places::place_of(source, index);
        in_place = in_place && index == output;
    }

    constexpr void set_bias(std::size_t output, double bias) {
        from[output] = Places::size;
        constants += constants == 0 || bias != constant ? 1 : 0;
        constant = bias;
        in_place = false;
    }
};

template <class Node, class Places>
struct listed_routes {
    static constexpr route_list<Node, Places> list{};
    static constexpr std::size_t size = Node::result::size;
    static constexpr std::size_t sources = Places::sources;
    static constexpr bool has_constant = list.constants != 0;
    static constexpr double constant = list.constant;

    static constexpr void walk(const auto& visit) {
        for (std::size_t i = 0; i < size; ++i) {
            if (const auto from = Places::origin_of(list.from[i]); from.source != sources) {
                visit(i, from.source, from.index);
            }
        }
    }

    static constexpr void copy(byte* y, const auto*... x) {
        const byte* const all[] = {x...};
        walk([&](std::size_t i, std::size_t source, std::size_t at) { y[i] = all[source][at]; });
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
