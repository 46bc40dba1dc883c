// Layers that only move numbers, in integers.
// Technique: a byte that moves keeps its meaning, so only sources that meet in one tensor may need a new encoding.
#pragma once

#include <ctnn/kernels/int8.hpp>
#include <ctnn/math/range.hpp>
#include <ctnn/quantize/layers/integer_layer.hpp>
#include <ctnn/quantize/layers/routes.hpp>
#include <ctnn/quantize/layers/scaling.hpp>

#include <cstddef>

namespace ctnn::detail::inline CTNN_TARGET::int8 {

/// Each byte stays in its place, and keeps its encoding.
template <std::size_t Size>
struct integer_copy : integer_layer_defaults {
    static constexpr auto takes = source_encodings::as_output;
    static constexpr bool keeps_encoding = true;

    static constexpr channels output_channels(const channels& of_source) { return of_source; }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.keep(source, [](std::size_t i) { return i; });
    }

    constexpr void forward(byte* y, const byte* x) const { kernels::copy_bytes<Size>(y, x); }
};

/// One source and no constant: the bytes move, and keep their encoding.
template <class Routes>
struct integer_gather : integer_layer_defaults {
    static constexpr auto takes = source_encodings::as_output;
    static constexpr bool keeps_encoding = true;

    static constexpr channels output_channels(const channels& of_source) {
        return of_source.count == 1 ? of_source : channels{Routes::size, 1};
    }

    constexpr void convert(const layer_output& output, const auto& /*table*/, const encoded_tensor& source) {
        output.encodings[0] = source.encodings[0];
        if (output.layout.count > 1) {
            Routes::walk([&](std::size_t i, std::size_t /*source*/, std::size_t at) {
                output.encodings[i] = source.encoding_of(at);
            });
        }
    }

    constexpr void forward(byte* y, const byte* x) const { Routes::copy(y, x); }
};

/// A join or a padding whose sources have the output's encoding already, as those of an imported network do.
template <class Routes>
struct integer_stack : integer_layer_defaults {
    static constexpr meta::sentence complaint =
        meta::require(math::is_finite(Routes::constant), "int8 can pad only with a finite number");

    byte constant = 0;

    static constexpr void for_each_field(auto& self, auto& field) {
        if constexpr (Routes::has_constant) {
            field(self.constant);
        }
    }

    constexpr void forward(byte* y, const auto*... x) const {
        fill(y);
        Routes::copy(y, x...);
    }

    constexpr void fill(byte* __restrict y) const {
        for (std::size_t i = 0; Routes::has_constant && i < Routes::size; ++i) {
            y[i] = constant;
        }
    }

    friend constexpr bool operator==(const integer_stack&, const integer_stack&) = default;
};

/// Any other join or padding. Each source is brought to the output's encoding, or else every number keeps its own.
template <class Routes, bool PerChannel = false>
struct integer_merge : integer_stack<Routes> {
    using per_channel = integer_merge<Routes, true>;

    static constexpr auto takes = PerChannel ? source_encodings::as_output : source_encodings::shared;
    static constexpr channels output_channels(const channels& /*of_source*/) {
        return {PerChannel ? Routes::size : 1, 1};
    }

    recoding<Routes::sources> recoded;

    constexpr void convert(const layer_output& output, const auto& /*table*/, const auto&... source) {
        const encoded_tensor sources[] = {source...};
        if (output.layout.count == 1) {
            recoded.convert(output, [&](std::size_t s) { return sources[s](0); });
            this->constant = encoded(Routes::constant, output.encodings[0]);
            return;
        }
        for (std::size_t s = 0; s < Routes::sources; ++s) {
            recoded.set(s, meaning::of({}), {});
        }
        const int8_encoding of_constant = spanning(math::range::of(Routes::constant));
        this->constant = encoded(Routes::constant, of_constant);
        for (std::size_t i = 0; i < Routes::size; ++i) {
            output.encodings[i] = of_constant;
        }
        Routes::walk(
            [&](std::size_t i, std::size_t s, std::size_t at) { output.encodings[i] = sources[s].encoding_of(at); });
    }

    static constexpr void for_each_field(auto& self, auto& field) {
        field(self.constant);
        decltype(recoded)::for_each_field(self.recoded, field);
    }

    constexpr void forward(byte* __restrict y, const auto*... x) const {
        const byte* const sources[] = {x...};
        this->fill(y);
        Routes::walk([&](std::size_t i, std::size_t s, std::size_t at) { y[i] = recoded(sources[s][at], s); });
    }

    friend constexpr bool operator==(const integer_merge&, const integer_merge&) = default;
};

} // namespace ctnn::detail::inline CTNN_TARGET::int8
