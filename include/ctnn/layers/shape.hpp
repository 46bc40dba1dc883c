// The shape of a tensor, as a value that can be a template argument. Numbers lie in row-major order.
// Technique: a struct whose members are all public can be a template argument, so shapes are worked out by ordinary
// functions.
#pragma once

#include <ctnn/meta/sentence.hpp>

#include <cstddef>

namespace ctnn {

/// Every layer's code is a template on its input's shape, so the tag here gives that code a name for each target.
struct CTNN_PER_TARGET tensor_shape {
    static constexpr std::size_t max_rank = 6;

    std::size_t rank = 0;
    std::size_t extent[max_rank]{};

    /// An axis as users name it, where -1 is the last.
    [[nodiscard]] constexpr bool has_axis(int axis) const {
        return axis >= -static_cast<int>(rank) && axis < static_cast<int>(rank);
    }
    [[nodiscard]] constexpr std::size_t position(int axis) const {
        return has_axis(axis) ? static_cast<std::size_t>(axis < 0 ? axis + static_cast<int>(rank) : axis) : 0;
    }
    [[nodiscard]] constexpr meta::sentence require_axis(int axis) const {
        return meta::require(has_axis(axis), "its input ", *this, " has no axis ", axis);
    }

    [[nodiscard]] constexpr std::size_t size() const { return product(0, rank); }
    [[nodiscard]] constexpr std::size_t along(int axis) const { return extent[position(axis)]; }
    /// Seen from one axis, any tensor is `before` x `along` x `after`, and `after` is the step along the axis.
    [[nodiscard]] constexpr std::size_t before(int axis) const { return product(0, position(axis)); }
    [[nodiscard]] constexpr std::size_t after(int axis) const { return product(position(axis) + 1, rank); }

    [[nodiscard]] constexpr tensor_shape with(int axis, std::size_t length) const {
        tensor_shape changed = *this;
        changed.extent[position(axis)] = length;
        return changed;
    }

    /// The shape with one axis taken out. A lone axis becomes a single number.
    [[nodiscard]] constexpr tensor_shape without(int axis) const {
        tensor_shape rest;
        for (std::size_t i = 0; i < rank; ++i) {
            if (i != position(axis)) {
                rest.extent[rest.rank++] = extent[i];
            }
        }
        return rest.rank == 0 ? with(0, 1) : rest;
    }

    constexpr void write_to(meta::sentence_writer& out) const {
        for (std::size_t i = 0; i < rank; ++i) {
            out << (i == 0 ? "" : "x") << extent[i];
        }
    }

    friend constexpr bool operator==(const tensor_shape&, const tensor_shape&) = default;

private:
    [[nodiscard]] constexpr std::size_t product(std::size_t first, std::size_t end) const {
        std::size_t result = 1;
        for (std::size_t i = first; i < end; ++i) {
            result *= extent[i];
        }
        return result;
    }
};

template <std::size_t... Extent>
    requires(sizeof...(Extent) >= 1 && sizeof...(Extent) <= tensor_shape::max_rank)
inline constexpr tensor_shape shape_of{sizeof...(Extent), {Extent...}};

} // namespace ctnn
