// Writes a circuit, one operation at a time. This is the `circuit` that `list_operations` receives.
// Technique: each operation returns the number of its result, so a formula is listed as it would be computed.
// They are never inlined, since a copy in each layer would take seconds to compile.
#pragma once

#include <ctnn/layers/activations.hpp>
#include <ctnn/layers/bounds.hpp>
#include <ctnn/layers/elementary.hpp>
#include <ctnn/layers/forms.hpp>
#include <ctnn/prove/circuit.hpp>
#include <ctnn/prove/relaxation.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace ctnn::detail::inline CTNN_TARGET {

/// The arrays of a circuit, as its builder writes them.
template <math::scalar T>
struct circuit_arrays {
    circuit_size room;
    circuit_owner* owner;
    block* block_at;
    std::uint32_t* block_of;
    double* bias;
    double* hinge;
    neuron_id* sources;
    double* factors;
    std::uint32_t* reads;
    T* weights;
    double* wide_weights;
    void (*store_in_lanes)(circuit_owner&, bool is_narrow, std::size_t, const double*);
};

template <math::scalar T>
class circuit_builder : circuit_arrays<T> {
public:
    using value_type = T;

    struct weighted {
        neuron_id source;
        double weight;
    };

    struct stored_matrix {
        matrix_place place;
        std::size_t inputs, outputs;
    };

    circuit_facts facts;
    neuron_id zero = 0; ///< The constant.

    /// The inputs are the first neurons.
    constexpr circuit_builder(const circuit_arrays<T>& arrays, std::size_t inputs, std::size_t lanes, bool is_wide)
        : circuit_arrays<T>(arrays), facts{.inputs = inputs, .widest = 8, .lanes = lanes, .is_wide = is_wide} {
        for (std::size_t first = 0; first < inputs; first += inputs_in_block) {
            finish<linear>(
                open(block_kind::inputs, inputs - first < inputs_in_block ? inputs - first : inputs_in_block));
        }
        zero = sum({});
    }

    /// A term of the next `sum`.
    [[gnu::noinline]] constexpr void add(neuron_id source, double weight) {
        make_room(facts.terms < this->room.terms);
        this->sources[facts.terms] = source;
        this->factors[facts.terms++] = checked(weight);
    }

    /// The terms that were added, and these, and the offset, through an activation.
    template <class Activation = linear>
    [[gnu::noinline]] constexpr neuron_id sum(std::initializer_list<weighted> terms, double offset = 0,
                                              const sum_error& error = {}) {
        for (const weighted& term : terms) {
            add(term.source, term.weight);
        }
        block& one = open(block_kind::sum, 1, error);
        this->bias[one.first] = checked(offset);
        return finish<Activation>(one);
    }

    constexpr neuron_id constant(double number) { return number == 0 ? zero : sum({}, number); }

    template <class Activation>
    constexpr neuron_id apply(neuron_id a) {
        if constexpr (math::straight<Activation>) {
            return sum({{a, math::nearest_to<T>(Activation::straight.slope)}},
                       math::nearest_to<T>(Activation::straight.offset), {.roundings = 2});
        } else {
            return sum<Activation>({{a, 1}});
        }
    }

    [[gnu::noinline]] constexpr neuron_id product(neuron_id a, neuron_id b, std::size_t roundings = 1) {
        if (a == b && roundings == 1) {
            return apply<squared_function>(a);
        }
        add(a, 0);
        add(b, 0);
        this->block_at[this->block_of[a]].is_operand = this->block_at[this->block_of[b]].is_operand = true;
        facts.curved = true;
        return finish<linear>(open(block_kind::product, 1, {roundings}));
    }

    /// It differs from a × (1 / b) by three roundings at most. It takes two neurons.
    constexpr neuron_id quotient(neuron_id a, neuron_id b) { return product(a, apply<reciprocal_function>(b), 3); }

    /// The larger is a + relu(b - a), and the smaller a - relu(a - b), in real numbers. It takes two neurons.
    constexpr neuron_id extreme(bool larger, neuron_id a, neuron_id b) {
        const double sign = larger ? 1 : -1;
        const neuron_id excess = sum<relu>({{b, sign}, {a, -sign}});
        const neuron_id result = sum({{a, 1}, {excess, sign}, {b, 0}});
        this->block_at[facts.blocks - 1].kind = block_kind::extreme;
        this->block_at[facts.blocks - 1].capped = true;
        return result;
    }

    /// The same of `source(first)` to `source(end - 1)`, as a balanced tree.
    constexpr neuron_id extreme_of(bool larger, std::size_t first, std::size_t end, const auto& source) {
        if (end == first + 1) {
            return source(first);
        }
        const neuron_id left = extreme_of(larger, first, (first + end) / 2, source);
        return extreme(larger, left, extreme_of(larger, (first + end) / 2, end, source));
    }

    /// Stores `weight(input, output)`, which must be a `T`, for any number of `weighted_sums`.
    constexpr stored_matrix matrix(std::size_t inputs, std::size_t outputs, const auto& weight) {
        stored_matrix made{{}, inputs, outputs};
        made.place.by_input =
            store(inputs, outputs, [&](std::size_t i, std::size_t n) { return checked(weight(i, n)); });
        if (!facts.overflows) {
            if (facts.lanes != 0) {
                made.place.sizes =
                    store(inputs, outputs, [&](std::size_t i, std::size_t n) { return __builtin_fabs(weight(i, n)); });
            }
            made.place.by_neuron = store(outputs, inputs, [&](std::size_t n, std::size_t i) { return weight(i, n); });
        }
        return made;
    }

    /// A matrix times `source(input)`, plus `offset(output)`. Its results are neighbours, and this is the first.
    template <class Activation = linear>
    constexpr neuron_id weighted_sums(const stored_matrix& stored, const auto& source, const auto& offset,
                                      const sum_error& error) {
        for (std::size_t i = 0; i < stored.inputs; ++i) {
            add(source(i), 0);
        }
        block& one = open(block_kind::matrix, stored.outputs, error);
        one.matrix = stored.place;
        for (std::size_t n = 0; n < stored.outputs; ++n) {
            this->bias[one.first + n] = checked(offset(n));
        }
        return finish<Activation>(one);
    }

    /// One matrix for each group, used at every position. `weight(input, filter)` is as in the table of a `conv`.
    template <class Activation = linear>
    constexpr void convolution(const forms::convolution& form, std::size_t filters, neuron_id* y, const neuron_id* x,
                               neuron_id padding, const auto& weight, const auto& offset, const sum_error& error) {
        const geometry window(form.input, form.window, false);
        const std::size_t inputs = form.input.along(0) / form.groups * window.taps;
        const std::size_t each = filters / form.groups;
        for (std::size_t first = 0; first < filters; first += each, x += inputs / window.taps * window.plane) {
            const stored_matrix stored =
                matrix(inputs, each, [&](std::size_t i, std::size_t n) { return weight(i, first + n); });
            for (std::size_t position = 0; position < window.positions; ++position) {
                const auto source = [&](std::size_t i) {
                    const std::size_t place = window.source(position, i % window.taps);
                    return place == geometry::outside ? padding : x[(i / window.taps * window.plane) + place];
                };
                neuron_id next =
                    weighted_sums<Activation>(stored, source, [&](std::size_t n) { return offset(first + n); }, error);
                for (std::size_t n = 0; n < each; ++n) {
                    y[((first + n) * window.positions) + position] = next++;
                }
            }
        }
    }

    struct stored_table {
        std::uint32_t first, count;
    };

    /// Stores `entry(0)` to `entry(count - 1)`, which are small whole numbers, for any number of `looked_up`.
    constexpr stored_table table(std::uint32_t count, const auto& entry) {
        const stored_table made{static_cast<std::uint32_t>(facts.terms), count};
        for (std::size_t i = 0; i < count; ++i) {
            add(zero, entry(i));
        }
        first_term_ = facts.terms;
        return made;
    }

    /// `index` must always be a whole number within the table.
    constexpr neuron_id looked_up(const stored_table& stored, neuron_id index) {
        add(index, 1);
        block& one = open(block_kind::sum, 1);
        one.curved = true;
        one.first_entry = stored.first;
        one.entry_count = stored.count;
        return finish(one, 0);
    }

    // What follows is for lowering whole layers and networks.

    constexpr void set_hinge(neuron_id neuron, double slope) { this->hinge[neuron] = checked(slope); }

    constexpr neuron_id opaque() {
        facts.opaque = true;
        return finish<linear>(open(block_kind::opaque, 1));
    }

    /// Begins a rule that reads what was added. Unless it `guards`, it serves only where rounding matters.
    constexpr std::size_t begin_rule(interval_call call, std::size_t targets, std::uint64_t effort, bool guards) {
        block& rule = open(block_kind::intervals, 0);
        rule.intervals = call;
        rule.effort = effort;
        rule.guards = guards;
        rule.target_count = static_cast<std::uint32_t>(targets);
        finish<linear>(rule);
        for (std::size_t r = rule.first_read; guards && r < rule.end_read; ++r) {
            this->block_at[this->reads[r]].is_operand = true;
        }
        facts.widest = targets > facts.widest ? targets : facts.widest;
        first_term_ = facts.terms += targets;
        make_room(facts.terms <= this->room.terms);
        return facts.blocks - 1;
    }

    /// The rule is about the sums of `y`, or unless `of_sums` about their values.
    constexpr void end_rule(std::size_t index, neuron_id* y, bool of_sums = false) {
        block& rule = this->block_at[index];
        for (std::size_t i = 0; i < rule.target_count; ++i) {
            const block& made = this->block_at[this->block_of[y[i]]];
            const bool fits = y[i] >= rule.first && (of_sums || (!made.curved && this->hinge[y[i]] == 1));
            if (rule.guards) {
                y[i] = fits && made.kind != block_kind::matrix ? y[i] : apply<linear>(y[i]);
                this->block_at[this->block_of[y[i]]].capped = true;
            }
            this->sources[rule.first_source + rule.source_count + i] = fits || rule.guards ? y[i] : no_neuron;
        }
        facts.guarded += rule.guards && facts.neurons > rule.first + rule.target_count ? facts.neurons - rule.first : 0;
        rule.guarded_end = static_cast<std::uint32_t>(facts.blocks);
    }

    /// `y` keeps the order of `x`.
    constexpr void keep_order(const neuron_id* y, const neuron_id* x, std::size_t count, double lead_of_top,
                              decltype(block::order_margin) margin = &no_margin) {
        ++orderings_;
        for (std::size_t i = 0; i < count; ++i) {
            if (block& one = this->block_at[this->block_of[y[i]]]; one.end == one.first + 1 && y[i] != x[i]) {
                one.ordering = orderings_;
                one.ordered_count = static_cast<std::uint32_t>(count);
                one.lead_of_top = lead_of_top;
                one.logit = x[i];
                one.order_margin = margin;
            }
        }
    }

private:
    /// Few enough that a walk through one window of a convolution visits few others.
    static constexpr std::size_t inputs_in_block = 32;

    static constexpr math::range no_margin(const math::range& /*winner*/, const math::range& /*loser*/) {
        return math::range::everything();
    }

    static constexpr void make_room(bool is_there) {
        if (!is_there) {
            __builtin_trap(); // A layer lists more than it stated.
        }
    }

    constexpr double checked(double parameter) {
        facts.overflows = facts.overflows || !math::precision<T>::fits(parameter);
        return facts.overflows ? 0 : parameter;
    }

    constexpr std::size_t store(std::size_t rows, std::size_t columns, const auto& number) {
        const bool is_narrow = facts.lanes != 0 && columns <= few_lanes;
        const std::size_t lanes = is_narrow ? few_lanes : facts.lanes;
        std::size_t& stored = is_narrow ? stored_narrow_ : stored_;
        const std::size_t first = stored;
        const std::size_t padded = (columns + 7) / 8 * 8;
        facts.widest = padded > facts.widest ? padded : facts.widest;
        if (!__builtin_is_constant_evaluated() || facts.lanes == 0) {
            stored_ += rows * padded;
            make_room(stored_ <= this->room.weights);
            for (std::size_t r = 0; r < rows; ++r) {
                for (std::size_t c = 0; c < columns; ++c) {
                    if (const double weight = number(r, c); facts.is_wide) {
                        this->wide_weights[first + (r * padded) + c] = weight;
                    } else {
                        this->weights[first + (r * padded) + c] = static_cast<T>(weight);
                    }
                }
            }
            return first;
        }
        for (std::size_t column = 0; column < columns; column += lanes) {
            const std::size_t count = columns - column < lanes ? columns - column : lanes;
            double stretch[most_lanes]{};
            for (std::size_t r = 0; r < rows; ++r) {
                for (std::size_t c = 0; c < count; ++c) {
                    stretch[c] = number(r, column + c);
                }
                this->store_in_lanes(*this->owner, is_narrow, stored++, stretch);
            }
        }
        return first;
    }

    /// A block of `count` neurons that reads what was added since the last one.
    [[gnu::noinline]] constexpr block& open(block_kind kind, std::size_t count, const sum_error& error = {}) {
        make_room(facts.neurons + count <= this->room.neurons && facts.blocks < this->room.neurons);
        const double first_order = static_cast<double>(error.roundings) * math::precision<T>::epsilon / 2;
        block& one = this->block_at[facts.blocks];
        one.kind = kind;
        one.first = static_cast<neuron_id>(facts.neurons);
        one.end = static_cast<neuron_id>(facts.neurons += count);
        one.first_source = static_cast<std::uint32_t>(first_term_);
        one.source_count = static_cast<std::uint32_t>(facts.terms - first_term_);
        one.relative = math::times(first_order, 1 + (2 * first_order));
        one.headroom = error.headroom;
        one.noise = error.noise;
        first_term_ = facts.terms;
        list_reads(one);
        return one;
    }

    constexpr void list_reads(block& one) {
        one.first_read = reads_;
        one.contiguous = one.reads_inputs = true;
        const neuron_id* read = this->sources + one.first_source;
        for (std::size_t k = 0; k < one.source_count; ++k) {
            one.contiguous = one.contiguous && read[k] == read[0] + k;
            one.reads_inputs = one.reads_inputs && read[k] <= facts.inputs;

            if (block& from = this->block_at[this->block_of[read[k]]]; from.last_reader != facts.blocks) {
                from.last_reader = static_cast<std::uint32_t>(facts.blocks);
                this->reads[reads_++] = this->block_of[read[k]];
            }
        }
        one.end_read = reads_;
    }

    constexpr neuron_id finish(block& one, double slope) {
        for (neuron_id i = one.first; i < one.end; ++i) {
            this->block_of[i] = static_cast<std::uint32_t>(facts.blocks);
            this->hinge[i] = slope;
        }
        facts.curved = facts.curved || one.curved;
        ++facts.blocks;
        return one.first;
    }

    template <class Activation>
    constexpr neuron_id finish(block& one) {
        if constexpr (math::shaped_as<Activation, math::hinge>) {
            one.plain = meta::built_in<Activation>;
            if constexpr (!meta::built_in<Activation>) {
                one.relax = &relaxed<T, Activation>;
            }
            return finish(one, checked(math::nearest_to<T>(Activation::bounds.slope)));
        } else {
            one.curved = true;
            one.relax = &relaxed<T, Activation>;
            one.touching = &touching_line<Activation>;
            return finish(one, 0);
        }
    }

    std::size_t first_term_ = 0;
    std::size_t stored_ = 0, stored_narrow_ = 0;
    std::uint32_t reads_ = 0;
    std::uint32_t orderings_ = 0;
};

} // namespace ctnn::detail::inline CTNN_TARGET
