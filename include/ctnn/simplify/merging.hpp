// Which layers merge into which.
// Technique: each layer is boiled down to a value, so the rules are ordinary loops. Whether a fold keeps its accuracy
// shows only in the weights, so a plan is tried, and made again without the folds that failed.
#pragma once

#include <ctnn/network/network.hpp>
#include <ctnn/simplify/folding.hpp>
#include <ctnn/simplify/roles.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace ctnn::detail::inline CTNN_TARGET::simplify {

/// What becomes of one layer. Layers count from 1, so 0 stands for none.
struct fate {
    bool stays = true;
    std::size_t first = 0;      ///< It takes in the scalings from this layer
    std::size_t last = 0;       ///< to this one.
    std::size_t activation = 0; ///< The layer whose activation it ends with.
    std::size_t name = 0;       ///< The layer whose name it takes over.
    std::size_t fed_by = 0;     ///< For a dense layer: the dense layer whose outputs go to it alone.
    std::size_t feeds = 0;      ///< The reverse.
};

/// The folds of a scaling that were tried, and would cost accuracy.
struct refusal {
    bool into_earlier = false, into_later = false;

    friend constexpr bool operator==(const refusal&, const refusal&) = default;
};

template <std::size_t Count>
class merger {
public:
    std::array<layer_facts, Count> layers;
    std::array<fate, Count> fates{};

    constexpr merger(const std::array<layer_facts, Count>& described, const std::array<node_facts, Count>& nodes,
                     const std::array<refusal, Count>& refused)
        : layers(described), refused_(refused) {
        for (std::size_t i = 1; i < Count; ++i) {
            fates[i].first = fates[i].last = fates[i].activation = i;
            for (const std::size_t source : nodes[i].reads) {
                ++readers_[source];
            }
            if (layers[i].owner != i) { // A shared table must suit both of its layers, so it stays as it is.
                layers[i].part = layers[layers[i].owner].part = role::other;
            }
        }
        for (std::size_t i = 1; i < Count; ++i) {
            merge_backwards(i);
        }
        for (std::size_t i = 1; i < Count; ++i) {
            if (fates[i].stays && (layers[i].part == role::dense || layers[i].part == role::conv)) {
                take_in_scalings(i);
            }
        }
    }

private:
    /// The last layer before `i` that stays, or the input.
    [[nodiscard]] constexpr std::size_t before(std::size_t i) const {
        while (!fates[--i].stays) {
        }
        return i;
    }

    /// Whether what `first` computes goes straight on to `last`, and nowhere else.
    [[nodiscard]] constexpr bool is_private(std::size_t first, std::size_t last) const {
        for (std::size_t i = first; i < last; ++i) {
            if (readers_[i] != 1 || layers[i + 1].branches) {
                return false;
            }
        }
        return true;
    }

    constexpr void merge_backwards(std::size_t i) {
        const layer_facts& layer = layers[i];
        const std::size_t host = before(i);
        const bool adjoins = host > 0 && is_private(host, i);
        const bool has_open_sums = adjoins && (layers[host].part == role::dense || layers[host].part == role::conv) &&
                                   layers[fates[host].activation].is_linear;
        if (layer.part == role::identity) {
            // A network needs a layer, and a scaling that moved up to the input would take over the name "input".
            const bool holds_a_place = i + 1 == Count ? host == 0 : layers[i + 1].stands_for_input;
            const bool can_hand_over_name = adjoins && !layers[host].has_name && fates[host].name == 0;
            fates[i].stays = layer.branches || holds_a_place || (layer.has_name && !can_hand_over_name);
        } else if (layer.part == role::activation && has_open_sums) {
            fates[i].stays = false;
            fates[host].activation = i;
        } else if (layer.part == role::scaling && has_open_sums && layer.neurons == layers[host].neurons &&
                   !refused_[i].into_earlier) {
            fates[i].stays = false;
            fates[host].last = i;
        }
        if (!fates[i].stays && layer.has_name) {
            fates[host].name = i;
        }
    }

    constexpr void take_in_scalings(std::size_t i) {
        const forms::scaling foldable = layers[i].foldable;
        std::size_t earlier = before(i);
        for (; layers[earlier].part == role::scaling && !layers[earlier].branches && is_private(earlier, i) &&
               (foldable.stride == 0 || foldable == layers[earlier].neurons) && !refused_[earlier].into_later;
             earlier = before(i)) {
            fates[earlier].stays = false;
            fates[i].first = earlier;
        }
        if (layers[i].part == role::dense && layers[earlier].part == role::dense && is_private(earlier, i)) {
            fates[i].fed_by = earlier;
            fates[earlier].feeds = i;
        }
    }

    std::array<refusal, Count> refused_;
    std::array<std::size_t, Count> readers_{};
};

template <const auto& Net, auto Refused, class = std::make_index_sequence<Net.depth + 1>>
struct attempt;

template <const auto& Net, auto Refused, std::size_t... Index>
struct attempt<Net, Refused, std::index_sequence<Index...>> {
    static constexpr merger plan{roles_of<Net>::all, roles_of<Net>::graph::facts, Refused};

    /// The scaling that layer `Host` could not take in, or 0.
    template <std::size_t Host>
    static constexpr std::size_t refused_by() {
        if constexpr (plan.fates[Host].first == plan.fates[Host].last) {
            return 0;
        } else {
            return folded<Net, Host, plan.fates[Host].first, plan.fates[Host].last>::accuracy.refused;
        }
    }

    static constexpr auto refused = [] {
        auto all = Refused;
        const std::size_t scalings[] = {refused_by<Index>()...};
        for (std::size_t host = 1; host < all.size(); ++host) {
            if (const std::size_t scaling = scalings[host]; scaling != 0) {
                (scaling > host ? all[scaling].into_earlier : all[scaling].into_later) = true;
            }
        }
        return all;
    }();

    static constexpr const auto& final_plan() {
        if constexpr (refused == Refused) {
            return plan;
        } else {
            return attempt<Net, refused>::final_plan();
        }
    }
};

template <const auto& Net>
struct merging_of : roles_of<Net> {
    static constexpr const auto& plan = attempt<Net, std::array<refusal, Net.depth + 1>{}>::final_plan();

    template <std::size_t Index>
    using activation = activation_of<typename roles_of<Net>::template node<plan.fates[Index].activation>>;

    template <std::size_t Index>
    static constexpr const auto& table() {
        return folded<Net, Index, plan.fates[Index].first, plan.fates[Index].last>::table;
    }
};

} // namespace ctnn::detail::inline CTNN_TARGET::simplify
