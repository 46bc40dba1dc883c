#include "constant_channels.hpp"

#include "is_one_of.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace ctnn::importer::int8 {
namespace {

struct byte_range {
    std::int32_t least = -128, most = 127;

    [[nodiscard]] byte_range with(std::int32_t byte) const { return {std::min(least, byte), std::max(most, byte)}; }
};

// A tensor's channels are equal stretches of it, one after the other. The neurons of a dense layer are channels too.
using channel_ranges = std::vector<byte_range>;

std::size_t groups_of(const integer_layer& unit) {
    return unit.last_argument.empty() ? 1 : std::stoul(unit.last_argument);
}

// What a layer does with the channels of its one source.
enum class role : std::uint8_t {
    mixes, // Each of its own channels weighs them: a dense layer of one row, or a convolution of one group.
    keeps, // Each of its own channels comes from the one of the same number.
    other
};

class channel_dropper {
public:
    explicit channel_dropper(std::vector<integer_layer>& layers) : layers_(layers) {}

    void run() {
        for (integer_layer& unit : layers_) {
            roles_.push_back(role_of(unit));
            ranges_.push_back(has_neurons(unit) ? fold_constants(unit) : passed_on(unit));
        }
        // Readers first, since a channel that only dropped filters read can go too.
        for (std::size_t first = layers_.size(); first-- > 0;) {
            if (roles_[first] == role::mixes) {
                drop_unread(first);
            }
        }
    }

private:
    static bool has_neurons(const integer_layer& unit) {
        return unit.kind == "conv" || (unit.kind == "dense" && size_of(unit.output) == unit.columns);
    }

    static std::size_t columns_of(const integer_layer& unit) { return static_cast<std::size_t>(unit.columns); }
    static std::size_t rows_of(const integer_layer& unit) { return unit.constants.size() / columns_of(unit); }

    // Whether the source's channels lie along its first axis, one at each place.
    [[nodiscard]] bool reads_planes(const integer_layer& unit) const {
        return std::cmp_equal(ranges_[unit.sources[0]].size(), layers_[unit.sources[0]].output[0]);
    }

    [[nodiscard]] role role_of(const integer_layer& unit) const {
        if (has_neurons(unit) && groups_of(unit) == 1) {
            return role::mixes;
        }
        if (unit.kind == "table") {
            return role::keeps;
        }
        if (unit.kind == "reshape") {
            return unit.output[0] % std::ssize(ranges_[unit.sources[0]]) == 0 ? role::keeps : role::other;
        }
        const bool is_depthwise = unit.kind == "conv" && groups_of(unit) == columns_of(unit) &&
                                  unit.columns == layers_[unit.sources[0]].output[0];
        const bool pools = is_one_of(unit.kind, {"average_pool", "global_average_pool", "global_max_pool", "max_pool"});
        return (is_depthwise || pools) && reads_planes(unit) ? role::keeps : role::other;
    }

    // Of what a neuron's weight in that row multiplies.
    [[nodiscard]] byte_range weighed_by(const integer_layer& unit, std::size_t row, std::size_t column) const {
        const channel_ranges& source = ranges_[unit.sources[0]];
        if (unit.kind == "conv" && !reads_planes(unit)) {
            return {};
        }
        const std::size_t groups = groups_of(unit);
        const std::size_t group = column / (columns_of(unit) / groups);
        const byte_range range = source[((group * rows_of(unit)) + row) * source.size() / (groups * rows_of(unit))];
        return unit.pads ? range.with(*unit.padding) : range;
    }

    // Adds constant inputs to the biases, and clears the weights of a neuron whose byte cannot change.
    channel_ranges fold_constants(integer_layer& unit) const {
        channel_ranges ranges;
        for (std::size_t column = 0; column < columns_of(unit); ++column) {
            std::int32_t& bias = unit.sums->biases[column];
            std::int32_t least = 0;
            std::int32_t most = 0;
            for (std::size_t row = 0; row < rows_of(unit); ++row) {
                std::int32_t& weight = unit.constants[(row * columns_of(unit)) + column];
                const byte_range x = weighed_by(unit, row, column);
                if (x.least == x.most) {
                    bias += std::exchange(weight, 0) * x.least;
                }
                least += weight * (weight < 0 ? x.most : x.least);
                most += weight * (weight < 0 ? x.least : x.most);
            }
            const byte_range y =
                ranges.emplace_back(byte_range{unit.sums->byte_for(least, column), unit.sums->byte_for(most, column)});
            if (y.least == y.most) {
                bias += least;
                for (std::size_t row = 0; row < rows_of(unit); ++row) {
                    unit.constants[(row * columns_of(unit)) + column] = 0;
                }
            }
        }
        return ranges;
    }

    [[nodiscard]] channel_ranges passed_on(const integer_layer& unit) const {
        if (roles_.back() != role::keeps) {
            return {byte_range{}};
        }
        channel_ranges ranges = ranges_[unit.sources[0]];
        for (byte_range& range : ranges) {
            range = unit.lookup ? through_table(*unit.lookup, range) : unit.sums ? averaged(unit, range) : range;
        }
        return ranges;
    }

    static byte_range through_table(const byte_table& lookup, const byte_range& x) {
        byte_range y{lookup(x.least), lookup(x.least)};
        for (std::int32_t byte = x.least; byte <= x.most; ++byte) {
            y = y.with(lookup(byte));
        }
        return y;
    }

    [[nodiscard]] byte_range averaged(const integer_layer& unit, byte_range x) const {
        const std::int32_t fractions = unit.constants[0];
        const std::int32_t anchor = unit.constants[1];
        const std::int64_t count = size_of(layers_[unit.sources[0]].output) / size_of(unit.output);
        x = unit.pads && unit.last_argument.empty() ? x.with(anchor) : x; // It counts its padding.
        const auto mean = [&](std::int32_t byte) {
            return unit.sums->byte_for((byte - anchor) * (fractions == 0 ? count : fractions), 0);
        };
        return {mean(x.least), mean(x.most)};
    }

    // The layer `first` makes channels, and a family of layers keeps them apart until others mix them.
    void drop_unread(std::size_t first) {
        const std::size_t channels = ranges_[first].size();
        std::vector<std::size_t> family{first};
        std::vector<std::size_t> mixers;
        const auto is_in_family = [&](std::size_t number) { return std::ranges::binary_search(family, number); };
        for (std::size_t number = first + 1; number < layers_.size(); ++number) {
            if (std::ranges::any_of(layers_[number].sources, is_in_family)) {
                const bool can_lose = roles_[number] == role::keeps ||
                                      (roles_[number] == role::mixes &&
                                       (layers_[number].kind == "dense" || reads_planes(layers_[number])));
                if (!can_lose) {
                    return;
                }
                (roles_[number] == role::keeps ? family : mixers).push_back(number);
            }
        }
        if (is_in_family(layers_.size() - 1)) {
            return;
        }
        std::vector<bool> is_kept(channels);
        for (const std::size_t number : mixers) {
            const words& weights = layers_[number].constants;
            for (std::size_t i = 0; i < weights.size(); ++i) {
                const std::size_t channel = i * channels / weights.size();
                is_kept[channel] = is_kept[channel] || weights[i] != 0;
            }
        }
        is_kept[0] = is_kept[0] || std::ranges::count(is_kept, true) == 0; // No tensor may be empty.
        for (const std::size_t number : mixers) {
            keep_stretches(layers_[number].constants, is_kept, layers_[number].constants.size() / channels);
        }
        for (const std::size_t number : family) {
            narrow(layers_[number], is_kept);
            keep_stretches(ranges_[number], is_kept, 1);
        }
    }

    // Of a list that goes through the channels, once or over and over, with `length` entries for each.
    template <class Entry>
    static void keep_stretches(std::vector<Entry>& list, const std::vector<bool>& is_kept, std::size_t length) {
        std::vector<Entry> kept;
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (is_kept[i / length % is_kept.size()]) {
                kept.push_back(list[i]);
            }
        }
        list = std::move(kept);
    }

    static void narrow(integer_layer& unit, const std::vector<bool>& is_kept) {
        const std::int64_t kept = std::ranges::count(is_kept, true);
        std::int64_t& length =
            *std::ranges::find_if(unit.output, [&](std::int64_t extent) { return extent >= std::ssize(is_kept); });
        length = length / std::ssize(is_kept) * kept;
        if (unit.kind == "reshape") {
            unit.whole = unit.output;
        } else if (unit.kind == "dense" || unit.kind == "conv") {
            keep_stretches(unit.constants, is_kept, 1);
            keep_stretches(unit.sums->biases, is_kept, 1);
            keep_stretches(unit.sums->ratios, is_kept, 1);
            unit.columns = kept;
            unit.whole = {kept};
            unit.last_argument = unit.last_argument.empty() || kept == 1 ? "" : std::to_string(kept);
        }
    }

    std::vector<integer_layer>& layers_;
    std::vector<role> roles_;
    std::vector<channel_ranges> ranges_;
};

} // namespace

void drop_constant_channels(std::vector<integer_layer>& layers) { channel_dropper(layers).run(); }

} // namespace ctnn::importer::int8
