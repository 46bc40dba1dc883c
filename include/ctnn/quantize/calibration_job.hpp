// Calibration as a job that can stop after any sample (meta/stages.hpp).
// Technique: it runs the float network on samples, and each tensor's 256 bytes then span what that tensor held.
#pragma once

#include <ctnn/math/random.hpp>
#include <ctnn/meta/sentence.hpp>
#include <ctnn/network/effort.hpp>
#include <ctnn/network/network.hpp>
#include <ctnn/network/sample.hpp>
#include <ctnn/quantize/conversion.hpp>
#include <ctnn/quantize/int8_network.hpp>
#include <ctnn/quantize/observations.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace ctnn {

struct int8_options {
    /// The most rows to calibrate on, spread over the data set. By default the staged forms read all, and `quantize`
    /// as many as fit one constant expression.
    std::size_t rows = 0;

    /// The encoding of every input, for bytes that come ready-made from a sensor. With a scale of 0 it is calibrated.
    int8_encoding input{.scale = 0};
};

namespace detail::int8 {

template <class Net, class Rows>
inline constexpr meta::sentence complaint_of =
    integer_network<typename Net::graph>::complaint | input_complaint<Net, sample_of<Rows>> |
    meta::require(row_count<Rows> != 0, "the data set has 0 samples, but needs at least 1");

/// The conversion that ends the job is a constant expression of its own.
template <class Net, class Rows, bool InLanes>
class calibration_job {
    using graph = typename Net::graph;
    static constexpr meta::sentence misfit = complaint_of<Net, Rows>;

public:
    static constexpr std::uint64_t row_effort = forward_effort<graph> + (8 * total_of(graph::facts, &node_facts::size));

    constexpr calibration_job(const Net& net, const Rows& rows, const int8_options& options, std::size_t default_rows)
        : rows_(std::data(rows), misfit.empty() ? std::size(rows) : 0), input_(options.input) {
        const std::size_t most = options.rows == 0 ? default_rows : options.rows;
        wanted_ = most < rows_.size() ? most : rows_.size();
        weights_.assign(net);
    }

    [[nodiscard]] constexpr bool done() const { return wanted_ == 0; }
    [[nodiscard]] constexpr std::uint64_t effort() const { return wanted_ * row_effort; }

    /// Takes one row at random from each stretch, since a fixed stride may keep step with the classes.
    constexpr void advance(std::uint64_t budget) {
        if constexpr (misfit.empty()) {
            for (std::uint64_t spent = 0; !done() && spent < budget; spent += row_effort) {
                const std::size_t stretch = rows_.size() / wanted_--;
                seen_.include(weights_, rows_[random_.below(stretch)].input);
                rows_ = rows_.subspan(stretch);
            }
        }
    }

    [[nodiscard]] constexpr meta::sentence complaint() const {
        return misfit |
               meta::require(input_fits(),
                             "an input encoding needs a scale from 2^-40 to 2^32, and a zero from -128 to 127") |
               meta::require(!done() || seen_.usable(), "calibration met no sample, a NaN, or a number beyond 2^40");
    }

    [[nodiscard]] constexpr int8_network<Net> result() const {
        if constexpr (misfit.empty()) {
            if (input_fits() && seen_.usable()) {
                Net net;
                net.assign(weights_);
                return conversion<Net>(net, seen_, input_.scale == 0 ? nullptr : &input_).result;
            }
        }
        return {};
    }

private:
    [[nodiscard]] constexpr bool input_fits() const {
        return input_.scale == 0 ||
               (input_.scale >= finest_scale && input_.scale <= 0x1p32 && input_.zero == saturated(input_.zero));
    }

    tables_of<graph, InLanes> weights_;
    observations<graph> seen_;
    std::span<const sample_of<Rows>> rows_;
    std::size_t wanted_ = 0;
    int8_encoding input_;
    math::random_numbers random_{1};
};

} // namespace detail::int8
} // namespace ctnn
