// Parameters as people write and read them: named sections, with one row for each neuron.
// A network stores them turned on their side, as one table a layer, and this header converts between the two.
// Technique: a constructor that takes references to arrays sees the length of every row in the user's braces.
#pragma once

#include <ctnn/definitions/random.hpp>
#include <ctnn/kernels/evaluator/random.hpp>
#include <ctnn/kernels/targets.hpp>
#include <ctnn/math/logarithm.hpp>
#include <ctnn/math/random.hpp>
#include <ctnn/math/values.hpp>
#include <ctnn/meta/exactly.hpp>
#include <ctnn/meta/sentence.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace ctnn {
namespace detail::inline CTNN_TARGET {

/// Marks the constructors that read a section out of a table.
struct from_table {};

template <std::size_t Neurons, std::size_t Inputs, std::size_t... Given>
constexpr meta::sentence check_weights() {
    meta::sentence complaint =
        meta::require(sizeof...(Given) == Neurons, "this layer was given ", meta::counted{sizeof...(Given), "row"},
                      " of weights but has ", meta::counted{Neurons, "neuron"});
    std::size_t row = 0;
    for (const std::size_t given : std::array<std::size_t, sizeof...(Given)>{Given...}) {
        ++row;
        if (given != Inputs) {
            return complaint | meta::require(false, "row ", row, " has ", meta::counted{given, "weight"},
                                             " but the layer has ", meta::counted{Inputs, "input"});
        }
    }
    return complaint;
}

template <bool Biases>
struct per_neuron_wording {
    static constexpr meta::sentence check(std::size_t given, std::size_t wanted) {
        return meta::require(given == wanted, "this layer was given ", given, Biases ? " bias" : " weight",
                             given == 1 ? "" : (Biases ? "es" : "s"), " but has ", meta::counted{wanted, "neuron"});
    }
};

} // namespace detail::inline CTNN_TARGET

/// A section with `Inputs` weights for each neuron, read as `weights[neuron][input]`.
template <math::scalar T, std::size_t Neurons, std::size_t Inputs>
struct weight_rows : std::array<std::array<T, Inputs>, Neurons> {
    using value_type = T;
    static constexpr std::size_t table_rows = Inputs;
    static constexpr std::size_t neurons = Neurons;

    template <std::size_t... Given>
    constexpr weight_rows(const T (&... rows)[Given]) : std::array<std::array<T, Inputs>, Neurons>{} {
        constexpr meta::sentence complaint = detail::check_weights<Neurons, Inputs, Given...>();
        static_assert(meta::accepted<complaint>{});
        if constexpr (complaint.empty()) {
            static_cast<std::array<std::array<T, Inputs>, Neurons>&>(*this) = {{std::to_array(rows)...}};
        }
    }

    template <class... Number>
        requires(sizeof...(Number) > 0 && meta::all_arithmetic<Number...>)
    constexpr weight_rows(Number... /*numbers*/) : std::array<std::array<T, Inputs>, Neurons>{} {
        static_assert(meta::accepted<meta::require(sizeof...(Number) == 0, "weights need braces around each of their ",
                                                   meta::counted{Neurons, "row"}, ", one row for each neuron")>{});
    }

    constexpr weight_rows(const std::array<std::array<T, Inputs>, Neurons>& rows)
        requires(Neurons > 0)
        : std::array<std::array<T, Inputs>, Neurons>(rows) {}

    constexpr explicit weight_rows(detail::from_table /*tag*/, const auto& table, std::size_t first) {
        for (std::size_t neuron = 0; neuron < Neurons; ++neuron) {
            for (std::size_t i = 0; i < Inputs; ++i) {
                (*this)[neuron][i] = table.at[first + i].at[neuron];
            }
        }
    }

    constexpr void store(auto& table, std::size_t first) const {
        for (std::size_t neuron = 0; neuron < Neurons; ++neuron) {
            const T* row = (*this)[neuron].data();
            for (std::size_t i = 0; i < Inputs; ++i) {
                table.at[first + i].at[neuron] = row[i];
            }
        }
    }
};

/// A section with one number for each neuron: its bias, or with `Biases` false its only weight.
template <math::scalar T, std::size_t Neurons, bool Biases = true>
struct per_neuron : meta::exactly<T, Neurons, detail::per_neuron_wording<Biases>> {
    using list = meta::exactly<T, Neurons, detail::per_neuron_wording<Biases>>;
    static constexpr std::size_t table_rows = 1;
    static constexpr std::size_t neurons = Neurons;

    using list::list;

    /// Here to be refused: the section was omitted.
    constexpr per_neuron() : list(std::array<T, Neurons>{}) {
        static_assert(meta::accepted<detail::per_neuron_wording<Biases>::check(0, Neurons)>{});
    }

    constexpr explicit per_neuron(detail::from_table /*tag*/, const auto& table, std::size_t first)
        : list(table.at[first].at) {}

    constexpr void store(auto& table, std::size_t first) const {
        for (std::size_t neuron = 0; neuron < Neurons; ++neuron) {
            table.at[first].at[neuron] = (*this)[neuron];
        }
    }
};

/// The usual parameters. A layer with others writes a struct like this one, its sections in PyTorch's order.
template <math::scalar T, std::size_t Neurons, std::size_t Inputs>
struct weights_and_biases {
    weight_rows<T, Neurons, Inputs> weights;
    per_neuron<T, Neurons> biases;

    static constexpr auto sections() {
        return boost::hana::make_basic_tuple(&weights_and_biases::weights, &weights_and_biases::biases);
    }
};

/// One factor and one bias for each channel.
template <math::scalar T, std::size_t Channels>
struct factors_and_biases {
    per_neuron<T, Channels, false> weights;
    per_neuron<T, Channels> biases;

    static constexpr auto sections() {
        return boost::hana::make_basic_tuple(&factors_and_biases::weights, &factors_and_biases::biases);
    }
};

/// One number for each channel, and no biases.
template <math::scalar T, std::size_t Channels>
struct weights_alone {
    per_neuron<T, Channels, false> weights;

    static constexpr auto sections() { return boost::hana::make_basic_tuple(&weights_alone::weights); }
};

/// The parameters, and the table, of a layer that has none.
struct no_parameters {
    static constexpr std::size_t rows = 0;
    static constexpr std::size_t columns = 0;
};

/// Draws the first `rows` rows of a table uniformly, with the variance `gain / fan_in`.
template <class Table>
CTNN_PER_TARGET constexpr void draw_weights(Table& table, std::size_t rows, math::random_numbers& random, double gain,
                                            std::size_t fan_in) {
    const auto limit = static_cast<typename Table::value_type>(math::sqrt(3 * gain / static_cast<double>(fan_in)));
    if (__builtin_is_constant_evaluated()) {
        kernels::in_compiler::draw_uniform(table, rows, random, limit);
    } else {
        kernels::on_processor::draw_uniform(table, rows, random, limit);
    }
}

namespace detail::inline CTNN_TARGET {

/// Where the sections of `Parameters` lie in its table: one below the other.
template <class Parameters, class Sections = decltype(Parameters::sections())>
struct section_layout;

template <class Parameters, class First, class... More>
struct section_layout<Parameters, boost::hana::basic_tuple<First Parameters::*, More Parameters::*...>> {
    static_assert(((More::neurons == First::neurons) && ...), "the sections of a layer have one number of neurons");

    static constexpr std::array<std::size_t, 1 + sizeof...(More)> rows{First::table_rows, More::table_rows...};
    using table = math::table<typename First::value_type, (First::table_rows + ... + More::table_rows), First::neurons>;

    static constexpr table stored(const Parameters& parameters) {
        table result;
        std::size_t first = 0;
        boost::hana::unpack(Parameters::sections(), [&](auto... section) {
            (((parameters.*section).store(result, first), first += (parameters.*section).table_rows), ...);
        });
        return result;
    }

    static constexpr Parameters read(const table& stored) {
        [[maybe_unused]] std::size_t end = First::table_rows;
        return {First(from_table{}, stored, 0),
                More(from_table{}, stored, (end += More::table_rows) - More::table_rows)...};
    }

    /// Visits each number of a table in PyTorch's order: section by section, and in a section neuron by neuron.
    static constexpr void in_flat_order(auto& stored, const auto& visit) {
        std::size_t first = 0;
        for (const std::size_t count : rows) {
            for (std::size_t neuron = 0; neuron < table::columns; ++neuron) {
                for (std::size_t r = first; r < first + count; ++r) {
                    visit(stored.at[r].at[neuron]);
                }
            }
            first += count;
        }
    }
};

template <class Parameters>
struct table_for {
    using type = typename section_layout<Parameters>::table;
};

template <>
struct table_for<no_parameters> {
    using type = no_parameters;
};

} // namespace detail::inline CTNN_TARGET
} // namespace ctnn
