// Looks each number of its input up in a table, and gives that row: `embedding<Rows, Width>`.
// Technique: it is a dense layer on a one-hot input that is never written out, so it has the same table.
#pragma once

#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/math/interval.hpp>
#include <ctnn/math/lanes.hpp>

#include <cstddef>

namespace ctnn {

/// `weights[k][i]` is number k of row i.
template <math::scalar T, std::size_t Rows, std::size_t Width>
struct embedding_parameters {
    weight_rows<T, Width, Rows> weights;

    static constexpr auto sections() { return boost::hana::make_basic_tuple(&embedding_parameters::weights); }
};

/// An index loses its fraction, and a negative one counts from the end. One that names no row gives zeros.
template <std::size_t Rows, std::size_t Width>
    requires(Rows > 0 && Rows < 1 << 24 && Width > 0)
struct embedding {
    template <math::scalar T, tensor_shape In>
    struct on : layer_defaults {
        static constexpr meta::sentence complaint =
            meta::require(In.rank < tensor_shape::max_rank, "its input ", In, " has no room for one more axis");
        static constexpr tensor_shape output = [] {
            tensor_shape wider = In;
            wider.extent[complaint.empty() ? wider.rank++ : 0] = Width;
            return wider;
        }();
        using parameters = embedding_parameters<T, Rows, Width>;
        using built_in = on;

        static constexpr timing along_time(int axis) { return {axis - 1}; }

        static constexpr void initialize(auto& table, math::random_numbers& random) {
            draw_weights(table, Rows, random, 1, 1);
        }

        template <class Y>
        static constexpr void forward(const auto& table, Y& y, const auto& x) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                const std::size_t row = row_of(whole(x.at[i]));
                for (std::size_t k = 0; k < Width; ++k) {
                    y.at[(i * Width) + k] = row < Rows ? table.at[row].at[k] : 0;
                }
            }
        }

        template <class Y, class Gradient>
        static constexpr void backward(const auto& /*table*/, Gradient& gradient, const Y& /*y*/, const Y& dy,
                                       const auto& x, math::values<T, In.size()>& dx) {
            math::detail::clear(dx);
            if constexpr (is_wanted<Gradient>) {
                for (std::size_t i = 0; i < In.size(); ++i) {
                    const std::size_t row = row_of(whole(x.at[i]));
                    for (std::size_t k = 0; row < Rows && k < Width; ++k) {
                        gradient.at[row].at[k] = math::added(gradient.at[row].at[k], dy.at[(i * Width) + k]);
                    }
                }
            }
        }

        static constexpr void bounds(const auto& table, auto& y, const math::intervals<T, In.size()>& x) {
            for (std::size_t i = 0; i < In.size(); ++i) {
                const bool is_known = x.at[i].is_bounded();
                const long first = is_known ? whole(x.at[i].lower) : -beyond;
                const long last = is_known ? whole(x.at[i].upper) : beyond;
                for (long index = first; index <= last; ++index) {
                    const std::size_t row = row_of(index);
                    for (std::size_t k = 0; k < Width; ++k) {
                        math::interval<T>& all = y.at[(i * Width) + k];
                        const math::interval<T> one(row < Rows ? table.at[row].at[k] : T(0));
                        all = index == first ? one
                                             : math::interval<T>(math::smaller(all.lower, one.lower),
                                                                 math::larger(all.upper, one.upper));
                    }
                }
            }
        }

    private:
        static constexpr long beyond = static_cast<long>(Rows) + 1;

        /// Held within ±`beyond`, where a NaN goes too. It reads the bits, so no flag can drop the test.
        template <class Number>
        static constexpr long whole(Number index) {
            if (math::is_within(index, static_cast<Number>(beyond))) {
                return static_cast<long>(index);
            }
            return math::is_nan(index) || index > 0 ? beyond : -beyond;
        }

        /// `Rows` or more if there is none.
        static constexpr std::size_t row_of(long index) {
            return static_cast<std::size_t>(index < 0 ? index + static_cast<long>(Rows) : index);
        }
    };
};

} // namespace ctnn
