// Hashes of what `ctnn_verify()` proved. The prover's build and the program's each compute them, so a program that was
// given other definitions does not compile. Unlike the rest of io/, this is freestanding.
// Technique: each part of a large network is hashed in a variable of its own, which keeps within the compiler's limits.
#pragma once

#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/prove/prove.hpp>
#include <ctnn/prove/strict_floats.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET {

/// The ARGUMENTS of `ctnn_verify()`. They may be any constant expressions.
template <class Net, class Claim>
struct proof_subject {
    using net_type = Net;
    using claim_type = Claim;

    Net net;
    Claim claim;
    proof_budget budget{};
};

template <class Net, class Claim, class... Budget>
proof_subject(const Net&, const Claim&, const Budget&...) -> proof_subject<Net, Claim>;

/// Each step is a bijection, so a change in any one number changes the hash. The factor is that of SplitMix64.
struct hasher {
    std::uint64_t hash = 1;

    constexpr void add(std::uint64_t number) { hash = (hash ^ (hash >> 29U) ^ number) * 0xBF58476D1CE4E5B9; }

    template <math::scalar T>
    constexpr void add_bits(T number) {
        add(__builtin_bit_cast(math::unsigned_like<T>, number));
    }

    constexpr void add_bits(const math::range& numbers) {
        add_bits(numbers.lower);
        add_bits(numbers.upper);
    }
};

/// The parameters, or the bytes, in one part.
inline constexpr std::size_t hashed_at_once = 50'000;

template <concepts::network Net>
constexpr std::uint64_t hash_of_part(const Net& net, std::size_t first) {
    hasher numbers;
    std::size_t before = 0;
    const auto add = [&]<class Table>(auto /*node*/, const Table& table) {
        const std::size_t end = before + (Table::rows * Table::columns);
        for (std::size_t i = first < before ? before : first; i < end && i < first + hashed_at_once; ++i) {
            numbers.add_bits(table.at[(i - before) / Table::columns].at[(i - before) % Table::columns]);
        }
        before = end;
    };
    Net::for_each_table(add, net);
    return numbers.hash;
}

/// Any other model, such as an int8 one, by the bytes of its fields. Those of its padding are not constants.
template <class Model>
constexpr std::uint64_t hash_of_part(const Model& model, std::size_t first) {
    struct representation {
        unsigned char at[sizeof(Model)];
    };
    const auto bytes = __builtin_bit_cast(representation, model);
    hasher fields;
    for (std::size_t i = first; i < sizeof(Model) && i < first + hashed_at_once; ++i) {
        if (__builtin_constant_p(bytes.at[i])) {
            fields.add(bytes.at[i]);
        }
    }
    return fields.hash;
}

/// The nodes and the terms of a condition in one part.
inline constexpr std::size_t nodes_at_once = 5'000;

/// Field by field, since `std::size_t` may be narrower where the program runs.
template <concepts::claim Claim>
constexpr std::uint64_t hash_of_condition(const Claim& claim, std::size_t first) {
    hasher fields;
    for (std::size_t i = first; i < Claim::needs.nodes && i < first + nodes_at_once; ++i) {
        const condition_node& node = claim.trees.nodes[i];
        fields.add(static_cast<std::uint64_t>(node.kind));
        fields.add(node.size);
        fields.add(node.first_term);
        fields.add(node.term_count);
        fields.add_bits(node.constant);
    }
    for (std::size_t i = first; i < Claim::needs.terms && i < first + nodes_at_once; ++i) {
        const term& one = claim.trees.terms[i];
        fields.add(one.is_output);
        fields.add(one.index);
        fields.add_bits(one.factor);
    }
    return fields.hash;
}

template <concepts::claim Claim>
constexpr std::uint64_t hash_of_case(const Claim& claim, std::size_t index) {
    const auto& one = claim.case_at(index);
    hasher fields;
    fields.add(one.root);
    fields.add(one.forbids_infinity);
    for (std::size_t i = 0; i < Claim::input_size; ++i) {
        fields.add_bits(one.box.lower[i]);
        fields.add_bits(one.box.upper[i]);
    }
    return fields.hash;
}

/// The outputs at a point of one of the claim's boxes: its lowest corner, its highest, or one in between.
template <class Net, concepts::claim Claim>
constexpr std::uint64_t hash_of_probe(const Net& net, const Claim& claim, std::size_t probe) {
    const auto box = claim.case_at(probe % Claim::case_count).box;
    std::array<typename Net::value_type, Net::input_size> input{};
    for (std::size_t i = 0; i < input.size(); ++i) {
        const std::size_t place = probe < 2 ? probe : (probe + i) % 3;
        input[i] = place == 0 ? box.lower[i] : place == 1 ? box.upper[i] : box.nearest(i, box.along(i).middle());
    }
    hasher outputs;
    for (const auto output : net(input)) {
        outputs.add_bits(output);
    }
    return outputs.hash;
}

struct fingerprint {
    std::uint64_t parameters, claim;
    /// A user's layer can change while its type and parameters stay. 0 if the compiler cannot cheaply call the network.
    std::uint64_t outputs;
};

/// `Subject::value` is a `proof_subject`.
template <class Subject>
class fingerprint_of {
    using net_type = typename decltype(Subject::value)::net_type;
    using claim_type = typename decltype(Subject::value)::claim_type;

    template <std::size_t I>
    static constexpr std::uint64_t part = hash_of_part(Subject::value.net, I* hashed_at_once);
    template <std::size_t I>
    static constexpr std::uint64_t one_case = hash_of_case(Subject::value.claim, I);

    static constexpr std::uint64_t combined(std::initializer_list<std::uint64_t> hashes) {
        hasher all;
        for (const std::uint64_t hash : hashes) {
            all.add(hash);
        }
        return all.hash;
    }

    template <std::size_t... I>
    static constexpr std::uint64_t of_parts(std::index_sequence<I...> /*parts*/) {
        return combined({part<I>...});
    }

    template <std::size_t I>
    static constexpr std::uint64_t some_nodes = hash_of_condition(Subject::value.claim, I* nodes_at_once);
    static constexpr std::size_t condition_parts =
        ((claim_type::needs.nodes + claim_type::needs.terms) / nodes_at_once) + 1;

    template <std::size_t... I, std::size_t... Part>
    static constexpr std::uint64_t of_claim(std::index_sequence<I...> /*cases*/,
                                            std::index_sequence<Part...> /*parts*/) {
        return combined({some_nodes<Part>..., one_case<I>...});
    }

    template <std::size_t I>
    using probe = std::integral_constant<std::uint64_t, hash_of_probe(Subject::value.net, Subject::value.claim, I)>;

    static constexpr std::uint64_t call_effort = [] {
        if constexpr (concepts::network<net_type>) {
            return forward_effort<typename net_type::graph>;
        } else {
            return own_effort<net_type>;
        }
    }();

    /// A call that overflows on its way is no constant expression.
    template <std::size_t... I>
    static constexpr std::uint64_t of_probes() {
        if constexpr (call_effort <= 500'000) {
            if constexpr ((requires { typename probe<I>; } && ...)) {
                return combined({probe<I>::value...}) | 1U;
            }
        }
        return 0;
    }

    static constexpr std::size_t size =
        sizeof(net_type) / (concepts::network<net_type> ? sizeof(typename net_type::value_type) : 1);

public:
    static constexpr fingerprint value{
        of_parts(std::make_index_sequence<(size / hashed_at_once) + 1>{}),
        of_claim(std::make_index_sequence<claim_type::case_count>{}, std::make_index_sequence<condition_parts>{}),
        of_probes<0, 1, 2, 3>()};
};

/// Why the verdict `name`, which is about a `Proved` with that fingerprint, does not hold for this program.
template <class Subject, class Proved>
constexpr meta::sentence verdict_complaint(const char* name, const fingerprint& proved) {
    constexpr fingerprint here = fingerprint_of<Subject>::value;
    const auto same = [&](bool is_same, const char* what) {
        return meta::require(is_same, "ctnn_verify() proved ", name, " for ", what,
                             " than this program has: give both the same definitions");
    };
    return float_complaint<typename Proved::value_type> |
           same(std::is_same_v<typename decltype(Subject::value)::net_type, Proved>, "other layers") |
           same(here.parameters == proved.parameters, "other parameters") |
           same(here.claim == proved.claim, "another claim") |
           same(here.outputs == proved.outputs || here.outputs == 0 || proved.outputs == 0, "other outputs");
}

} // namespace ctnn::detail::inline CTNN_TARGET
