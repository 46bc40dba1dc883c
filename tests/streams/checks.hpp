// What every stream must do, whatever its model.
#pragma once

#include "catch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace streaming {

template <class Stream>
using inputs_of = std::vector<typename Stream::input_type>;
template <class Stream>
using outputs_of = std::vector<typename Stream::output_type>;

template <class Step>
bool have_same_bits(const std::vector<Step>& a, const std::vector<Step>& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Step)) == 0;
}

/// The outputs of single calls. Blocks of several lengths must give their bits, also in a copy that takes over.
template <class Stream>
outputs_of<Stream> outputs_every_way(Stream live, const inputs_of<Stream>& inputs) {
    outputs_of<Stream> single;
    for (const auto& input : inputs) {
        single.push_back(live(input));
    }
    Stream other = live;
    for (const std::size_t length : {1U, 7U, 64U, 150U}) {
        outputs_of<Stream> outputs(inputs.size());
        bool accepted = true;
        live.reset();
        for (std::size_t first = 0; first < inputs.size(); first += length) {
            const std::size_t count = std::min(length, inputs.size() - first);
            other = live;
            live.reset();
            accepted &=
                other.predict(std::span(inputs).subspan(first, count), std::span(outputs).subspan(first, count));
            live = other;
        }
        CAPTURE(length);
        CHECK((accepted && have_same_bits(outputs, single)));
    }
    return single;
}

} // namespace streaming
