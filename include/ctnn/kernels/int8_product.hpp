// The product of an int8 matrix and a row of bytes, as every target's kernel computes it.
// Technique: two neurons share each 16-bit half of a word, as 256 a + b. A dual multiply-add on the word as it lies
// then gives 256 A + B, and one on its low bytes gives B. That is three instructions for four products, where
// unpacking both bytes takes four.
//
// A *word* is 32 bits, read as a *pair* of signed 16-bit halves. A target supplies `Lanes`, which has:
//
//     load(words)               `width` words
//     halves(w), low_bytes(w)   the pair of halves, and the pair of their signed low bytes << `low_shift`
//     inputs(x)                 four bytes as two pairs, (x0, x2) and (x1, x3), in every lane
//     add_products(sum, a, b)   sum + a.first b.first + a.second b.second
//     pinned(row)               the same pointer, perhaps hidden from the optimiser
//     most_registers            how many registers of words one pass can sum
//     longest_turn              the most inputs that one turn of the loop may take: 8, 16 or 32
#pragma once

#include <ctnn/definitions/int8_affine.hpp>
#include <ctnn/kernels/registers.hpp>
#include <ctnn/math/lanes.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ctnn::kernels::inline CTNN_TARGET {

template <class Number>
struct two {
    Number first, second;
};

template <class Sums>
inline constexpr std::size_t lanes_in = sizeof(Sums) / sizeof(std::int32_t);

/// Ordinary arithmetic, for the evaluator and for any processor. Spare lanes repeat the last word.
template <std::size_t Width, class = std::make_index_sequence<std::bit_ceil(Width)>>
struct plain_words;

template <std::size_t Width, std::size_t... Lane>
struct plain_words<Width, std::index_sequence<Lane...>> {
    static constexpr std::size_t width = Width;
    static constexpr std::size_t most_registers = 2;
    static constexpr std::size_t longest_turn = 8;
    static constexpr int low_shift = 0;
    using type = std::conditional_t<Width == 1, std::int32_t, math::vector<std::int32_t, sizeof...(Lane)>>;

    [[gnu::always_inline]] static constexpr const std::int32_t* pinned(const std::int32_t* row) { return row; }
    [[gnu::always_inline]] static constexpr type load(const std::int32_t* words) {
        return type{words[math::detail::or_last<Lane, Width>]...};
    }
    [[gnu::always_inline]] static constexpr two<type> halves(const type& w) { return {w << 16 >> 16, w >> 16}; }
    [[gnu::always_inline]] static constexpr two<type> low_bytes(const type& w) { return {w << 24 >> 24, w << 8 >> 24}; }
    [[gnu::always_inline]] static constexpr two<two<std::int32_t>> inputs(const std::int8_t* x) {
        return {{x[0], x[2]}, {x[1], x[3]}};
    }
    [[gnu::always_inline]] static constexpr void add_products(type& sum, const two<type>& a,
                                                              const two<std::int32_t>& b) {
        sum += (a.first * b.first) + (a.second * b.second);
    }
};

/// Calls `finish(neuron, Σ weight(neuron, i) x[i])` for each neuron, and for some perhaps twice. With `AsVectors` the
/// sum may be a vector: those of that neuron and the next few.
template <std::size_t Inputs, std::size_t Neurons, class Lanes, bool AsVectors>
class int8_product {
    using matrix = definitions::int8_matrix<Inputs, Neurons>;
    static constexpr std::size_t columns = matrix::columns;

    static constexpr std::size_t longest_run = definitions::longest_mixed_run;

    /// Only large layers are worth the code of a long turn.
    static constexpr std::size_t turn = [] {
        std::size_t inputs = Inputs * Neurons < 2048 ? 8 : Lanes::longest_turn;
        while (inputs > 8 && Inputs % inputs >= 8) {
            inputs /= 2;
        }
        return inputs;
    }();

    /// An instruction of Arm reaches 4 KB beyond a pointer.
    static constexpr std::size_t quads_in_reach = columns > 512 ? 1 : 512 / columns;

public:
    /// A few registers of columns share each load of the inputs. The last block overlaps the one before, so that one
    /// piece of code serves all, and the last register of a lone block does likewise.
    [[gnu::always_inline]] static constexpr void of(const matrix& weights, const std::int8_t* x, const auto& finish) {
        constexpr std::size_t registers = even_share(parts_of(columns, Lanes::width), Lanes::most_registers);
        constexpr std::size_t width = registers * Lanes::width < columns ? registers * Lanes::width : columns;
        for (std::size_t first = 0; first < columns; first += width) {
            of_block(weights.words, columns % width == 0 || first + width < columns ? first : columns - width, x,
                     finish, std::make_index_sequence<registers>{});
        }
    }

private:
    /// The columns from `first` on that `R...` registers hold.
    template <std::size_t... R>
    [[gnu::always_inline]] static constexpr void of_block(const std::int32_t* words, std::size_t first,
                                                          const std::int8_t* x, const auto& finish,
                                                          std::index_sequence<R...> /*registers*/) {
        constexpr std::size_t after_runs = Inputs - (Inputs % longest_run);
        constexpr std::size_t after_turns = Inputs - (Inputs % turn);
        block<R...> here;
        for (std::size_t i = 0; i != after_runs; i += longest_run) {
            here.template add_turns<longest_run / turn>(words + matrix::row_of(i) + first, x + i);
            (here.registers[R].take_apart(), ...);
        }
        if constexpr (after_turns > after_runs) {
            here.template add_turns<(after_turns - after_runs) / turn>(words + matrix::row_of(after_runs) + first,
                                                                       x + after_runs);
        }
        if constexpr (Inputs > after_turns) {
            here.template add_last<Inputs - after_turns>(words + matrix::row_of(after_turns) + first, x + after_turns);
        }
        (here.registers[R].take_apart(), ...);
        (hand_over(first + offset<R>, here.registers[R].low, here.registers[R].high, finish), ...);
    }

    /// Where register `R` of a block begins.
    template <std::size_t R>
    static constexpr std::size_t offset = (R + 1) * Lanes::width > columns ? columns - Lanes::width : R* Lanes::width;

    /// The running sums of one register of columns.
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
    template <std::size_t... R>
    struct block {
        sums registers[sizeof...(R)]{};

        [[gnu::always_inline]] constexpr void add_quad(const std::int32_t* rows, const std::int8_t* four) {
            const typename Lanes::type even[] = {Lanes::load(rows + offset<R>)...};
            const typename Lanes::type odd[] = {Lanes::load(rows + columns + offset<R>)...};
            const auto inputs = Lanes::inputs(four);
            (registers[R].add(even[R], inputs.first), ...);
            (registers[R].add(odd[R], inputs.second), ...);
        }

        template <std::size_t Turns>
        [[gnu::always_inline]] constexpr void add_turns(const std::int32_t* row, const std::int8_t* x) {
            for (const std::int8_t* const last = x + (turn * (Turns - 1));; x += turn, row += 2 * columns) {
#pragma GCC unroll 8
                for (std::size_t quad = 0; quad != turn / 4; ++quad) {
                    row += quad == 0 ? 0 : 2 * columns;
                    if (quad % quads_in_reach == 0) {
                        row = Lanes::pinned(row);
                    }
                    add_quad(row, x + (4 * quad));
                }
                if (x == last) [[unlikely]] {
                    return;
                }
            }
        }

        /// Fewer than eight inputs, and nothing beyond them is read.
        template <std::size_t Count>
        [[gnu::always_inline]] constexpr void add_last(const std::int32_t* row, const std::int8_t* x) {
            if constexpr (Count >= 4) {
                add_quad(row, x);
            }
            if constexpr (Count % 4 != 0) {
                const std::int8_t* rest = x + (Count / 4 * 4);
                const std::int8_t four[4] = {rest[0], Count % 4 > 1 ? rest[1] : std::int8_t{},
                                             Count % 4 > 2 ? rest[2] : std::int8_t{}};
                add_quad(row + (Count / 4 * 2 * columns), four);
            }
        }
    };

    template <class Register>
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

} // namespace ctnn::kernels::inline CTNN_TARGET
