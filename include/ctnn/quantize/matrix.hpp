// A matrix of int8 weights, and its product with a row of bytes.
// Technique: two neurons share each 16-bit half of a word, as 256 a + b. A dual multiply-add on the word as it lies
// then gives 256 A + B, and one on its low bytes gives B. That is three instructions for four products, where
// unpacking both bytes takes four.
#pragma once

#include <ctnn/math/panels.hpp>
#include <ctnn/quantize/encoding.hpp>
#include <ctnn/quantize/narrowing.hpp>
#include <ctnn/quantize/words.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ctnn::detail::int8 {

/// Weights lie within 127 of zero, so that this many products stay within `rescale::largest_sum`.
inline constexpr std::size_t most_inputs = 32'768;

template <std::size_t Inputs, std::size_t Neurons>
struct matrix {
    static constexpr std::size_t quads = (Inputs + 3) / 4;
    static constexpr std::size_t columns = (Neurons + 1) / 2;

    /// Column c holds neuron c in its low bytes, and neuron `columns + c` above them.
    /// Of each four inputs, the first row holds 0 and 2 in its two halves, and the second 1 and 3.
    std::int32_t words[2 * quads * columns]{};

    /// Sets every neuron's weight for one input. `weights` holds whole numbers.
    constexpr void set(std::size_t input, const auto* weights) {
        std::int32_t* row = words + row_of(input);
        const bool upper = input % 4 >= 2;
        for (std::size_t c = 0; c < columns; ++c) {
            const auto half = static_cast<std::int32_t>(weights[c]) +
                              (columns + c < Neurons ? 256 * static_cast<std::int32_t>(weights[columns + c]) : 0);
            row[c] = upper ? (row[c] & 0xFFFF) | (half << 16) : (row[c] & ~0xFFFF) | (half & 0xFFFF);
        }
    }

    [[nodiscard]] constexpr std::int32_t weight(std::size_t neuron, std::size_t input) const {
        const auto half =
            static_cast<std::int16_t>(words[row_of(input) + (neuron % columns)] >> (input % 4 >= 2 ? 16 : 0));
        return neuron < columns ? static_cast<byte>(half) : (half - static_cast<byte>(half)) >> 8;
    }

    /// Calls `finish(neuron, Σ weight(neuron, i) x[i])` for each neuron, and for some perhaps twice. At run time the
    /// sum may be a vector: those of that neuron and the next few.
    [[gnu::always_inline]] constexpr void multiply(const byte* x, const auto& finish) const {
        if (__builtin_is_constant_evaluated()) {
            multiply_block<plain_words<columns>, false>(0, x, finish, std::index_sequence<0>{});
        } else {
            multiply_in_blocks(x, finish);
        }
    }

    friend constexpr bool operator==(const matrix&, const matrix&) = default;

private:
    static constexpr std::size_t row_of(std::size_t input) { return ((input / 4 * 2) + (input % 2)) * columns; }

    /// 256 A + B must fit 32 bits, so it is taken apart after so many inputs.
    static constexpr std::size_t longest_run = 512;

    /// A few registers of columns share each load of the inputs. The last block overlaps the one before, so that one
    /// piece of code serves all, and the last register of a lone block does likewise.
    [[gnu::always_inline]] void multiply_in_blocks(const byte* x, const auto& finish) const {
        using lanes = processor_words<columns>;
        constexpr std::size_t needed = math::detail::parts_of(columns, lanes::width);
        constexpr std::size_t registers = math::detail::even_share(needed, lanes::most_registers);
        constexpr std::size_t width = registers * lanes::width < columns ? registers * lanes::width : columns;
        constexpr bool full = lanes::width > 1 && lanes::width == lanes_in<typename lanes::type>;
        for (std::size_t first = 0; first < columns; first += width) {
            multiply_block<lanes, full>(columns % width == 0 || first + width < columns ? first : columns - width, x,
                                        finish, std::make_index_sequence<registers>{});
        }
    }

    /// Where register `R` of a block begins.
    template <class Lanes, std::size_t R>
    static constexpr std::size_t offset = (R + 1) * Lanes::width > columns ? columns - Lanes::width : R* Lanes::width;

    /// The running sums of one register of columns.
    template <class Lanes>
    struct sums {
        using type = typename Lanes::type;
        static constexpr type zero = type{} + 0; // GCC 12 cannot evaluate a member that is a vector in braces.

        type low, high;
        type mixed, low_in_mixed; ///< Since the last `take_apart`.

        // Not an aggregate, because GCC 16 then cannot `bit_cast` the sums.
        [[gnu::always_inline]] constexpr sums() : low(zero), high(zero), mixed(zero), low_in_mixed(zero) {}

        [[gnu::always_inline]] constexpr void add(const type& weights, const auto& inputs) {
            Lanes::add_products(mixed, Lanes::halves(weights), inputs);
            Lanes::add_products(low_in_mixed, Lanes::low_bytes(weights), inputs);
        }

        [[gnu::always_inline]] constexpr void take_apart() {
            const type lows = low_in_mixed >> Lanes::low_shift;
            low += lows;
            high += (mixed - lows) >> 8;
            mixed = low_in_mixed = zero;
        }
    };

    /// The columns that `R...` registers hold, on their way down the rows.
    template <class Lanes, std::size_t... R>
    struct block {
        sums<Lanes> registers[sizeof...(R)]{};

        [[gnu::always_inline]] constexpr void add_quad(const std::int32_t* rows, const byte* four) {
            const typename Lanes::type even[] = {Lanes::load(rows + offset<Lanes, R>)...};
            const typename Lanes::type odd[] = {Lanes::load(rows + columns + offset<Lanes, R>)...};
            const auto inputs = Lanes::inputs(four);
            (registers[R].add(even[R], inputs.first), ...);
            (registers[R].add(odd[R], inputs.second), ...);
        }

        /// Eight inputs a turn.
        template <std::size_t Turns>
        [[gnu::always_inline]] constexpr void add_turns(const std::int32_t* row, const byte* x) {
            for (const byte* const last = x + (8 * (Turns - 1));; x += 8, row += 4 * columns) {
                row = pinned(row);
                add_quad(row, x);
                add_quad(row + (2 * columns), x + 4);
                if (x == last) {
                    return;
                }
            }
        }

        /// Fewer than eight inputs, and nothing beyond them is read.
        template <std::size_t Count>
        [[gnu::always_inline]] constexpr void add_last(const std::int32_t* row, const byte* x) {
            if constexpr (Count >= 4) {
                add_quad(row, x);
            }
            if constexpr (Count % 4 != 0) {
                const byte* rest = x + (Count / 4 * 4);
                const byte four[4] = {rest[0], Count % 4 > 1 ? rest[1] : byte{}, Count % 4 > 2 ? rest[2] : byte{}};
                add_quad(row + (Count / 4 * 2 * columns), four);
            }
        }
    };

    template <class Lanes, bool AsVectors, std::size_t... R>
    [[gnu::always_inline]] constexpr void multiply_block(std::size_t first, const byte* x, const auto& finish,
                                                         std::index_sequence<R...> /*registers*/) const {
        constexpr std::size_t after_runs = Inputs - (Inputs % longest_run);
        constexpr std::size_t after_turns = Inputs - (Inputs % 8);
        block<Lanes, R...> here;
        for (std::size_t i = 0; i != after_runs; i += longest_run) {
            here.template add_turns<longest_run / 8>(words + row_of(i) + first, x + i);
            (here.registers[R].take_apart(), ...);
        }
        if constexpr (after_turns > after_runs) {
            here.template add_turns<(after_turns - after_runs) / 8>(words + row_of(after_runs) + first, x + after_runs);
        }
        if constexpr (Inputs > after_turns) {
            here.template add_last<Inputs - after_turns>(words + row_of(after_turns) + first, x + after_turns);
        }
        (here.registers[R].take_apart(), ...);
        (hand_over<Lanes, AsVectors>(first + offset<Lanes, R>, here.registers[R].low, here.registers[R].high, finish),
         ...);
    }

    template <class Lanes, bool AsVectors, class Register>
    [[gnu::always_inline]] static constexpr void hand_over(std::size_t first, const Register& low, const Register& high,
                                                           const auto& finish) {
        if constexpr (AsVectors) {
            if (Neurons % 2 == 0 || columns + first + Lanes::width <= Neurons) {
                finish(first, low);
                finish(columns + first, high);
                return;
            }
        }
        struct numbers {
            std::int32_t at[lanes_in<Register>];
        };
        const auto lows = __builtin_bit_cast(numbers, low);
        const auto highs = __builtin_bit_cast(numbers, high);
        for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
            finish(first + lane, lows.at[lane]);
            if (Neurons % 2 == 0 || columns + first + lane < Neurons) {
                finish(columns + first + lane, highs.at[lane]);
            }
        }
    }
};

} // namespace ctnn::detail::int8
