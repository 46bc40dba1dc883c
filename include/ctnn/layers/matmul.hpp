// The matrix product of the layer before and a named one, as attention needs it.
// Technique: the right-hand matrix becomes the table of a dense layer without biases.
#pragma once

#include <ctnn/layers/dense.hpp>
#include <ctnn/layers/layer.hpp>
#include <ctnn/layers/linewise.hpp>

#include <cstddef>
#include <type_traits>

namespace ctnn {

/// Multiplies the last two axes. Both sides have the same axes before those.
template <layer_name Right>
struct matmul {
    using also_reads = layer_names<Right>;

    template <math::scalar T, tensor_shape A, tensor_shape B>
    struct on : layer_defaults {
        static constexpr std::size_t rows = A.along(-2);
        static constexpr std::size_t inner = A.along(-1);
        static constexpr std::size_t columns = B.along(-1);
        static constexpr std::size_t matrices = A.before(-2);

        static constexpr meta::sentence complaint =
            meta::require(A.rank >= 2 && A.with(-2, inner).with(-1, columns) == B, "cannot multiply ", A, " by ", Right,
                          ", which is ", B);
        static constexpr tensor_shape output = A.with(-1, columns);
        static constexpr std::size_t multiply_adds = A.size() * columns;

        static constexpr std::size_t scratch = (inner + 1) * columns;
        using scratch_space = math::table<T, inner + 1, columns>;

        static constexpr void forward(const auto& table, auto& y, const auto& a, const auto& b) {
            meta::boxed<scratch_space> right;
            forward_in(right.value, table, y, a, b);
        }

        static constexpr void forward_in(scratch_space& right, const auto& /*table*/, auto& y, const auto& a,
                                         const auto& b) {
            for (std::size_t m = 0; m < matrices; ++m) {
                copy_matrix(right, b, m);
                auto product = matrix<columns>(y, m);
                one_product::forward(right, product, matrix<inner>(a, m));
            }
        }

        static constexpr void backward(const auto& /*table*/, auto& /*gradient*/, const auto& y, const auto& dy,
                                       const auto& a, const auto& b, math::values<T, A.size()>& da,
                                       math::values<T, B.size()>& db) {
            for (std::size_t m = 0; m < matrices; ++m) {
                meta::boxed<scratch_space> right;
                meta::boxed<meta::zeroed<scratch_space>> to_right;
                copy_matrix(right.value, b, m);
                auto to_left = matrix<inner>(da, m);
                one_product::backward(right.value, to_right.value, matrix<columns>(y, m), matrix<columns>(dy, m),
                                      matrix<inner>(a, m), to_left);
                for (std::size_t i = 0; i < inner; ++i) {
                    math::place(db, to_right.value.at[i], ((m * inner) + i) * columns);
                }
            }
        }

        using built_in = on;

        static constexpr void bounds(const auto& /*table*/, auto& y, const auto& a, const auto& b) {
            math::intervals<T, inner> products;
            for (std::size_t row = 0; row < matrices * rows; ++row) {
                for (std::size_t column = 0; column < columns; ++column) {
                    for (std::size_t i = 0; i < inner; ++i) {
                        products.at[i] =
                            a.at[(row * inner) + i] * b.at[(((row / rows * inner) + i) * columns) + column];
                    }
                    y.at[(row * columns) + column] = math::sum(products);
                }
            }
        }

        static constexpr circuit_size operations =
            circuit_size::sums(multiply_adds, 2) + circuit_size::sums(output.size(), inner);

        static constexpr void list_operations(const auto& /*table*/, auto& circuit, neuron_id* y, const neuron_id* a,
                                              const neuron_id* b) {
            for (std::size_t at = 0; at < output.size(); ++at) {
                const std::size_t row = at / columns;
                neuron_id last = 0; // Each product is the next neuron.
                for (std::size_t i = 0; i < inner; ++i) {
                    last = circuit.product(a[(row * inner) + i],
                                           b[(((row / rows * inner) + i) * columns) + (at % columns)]);
                }
                y[at] = detail::listed_total(circuit, inner, 1,
                                             [&](std::size_t i) { return last - static_cast<neuron_id>(i); });
            }
        }

    private:
        using one_product = typename dense<columns>::template on<T, shape_of<rows, inner>>;

        template <std::size_t Width>
        static constexpr auto matrix(auto& all, std::size_t m) {
            return math::values_view<std::remove_reference_t<decltype(all.at[0])>, rows * Width>{all.at +
                                                                                                 (m * rows * Width)};
        }

        static constexpr void copy_matrix(scratch_space& table, const auto& b, std::size_t m) {
            for (std::size_t i = 0; i < inner; ++i) {
                math::map(table.at[i], math::unchanged, math::stretch<columns>(b, ((m * inner) + i) * columns));
            }
            for (T& bias : table.at[inner].at) {
                bias = 0;
            }
        }
    };
};

} // namespace ctnn
