// A causal convolutional network learns on short clips to take the noise out of a tone. It then runs on a long signal
// in blocks, as an audio callback would run it.
#include <ctnn/ctnn.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <vector>

using namespace ctnn;

/// All the padding comes first, so an output depends on no later input.
template <std::size_t Dilation>
constexpr sliding causal{.size = 4, .padding = 3 * Dilation, .padding_after = 0, .dilation = Dilation};

constexpr std::size_t clip_length = 128;
using denoiser =
    network<input<1, clip_length>, conv<4, causal<1>, tanh_>, conv<4, causal<4>, tanh_>, conv<1, causal<8>>>;

float tone(std::size_t time) { return 0.5F * std::sin(0.2F * static_cast<float>(time)); }

int main() {
    math::random_numbers random(1);
    const auto noisy = [&](std::size_t time) { return tone(time) + random.uniform(0.4F); };

    std::vector<sample<clip_length, clip_length>> clips(64);
    for (std::size_t time = 0; auto& clip : clips) {
        for (std::size_t t = 0; t < clip_length; ++t, ++time) {
            clip.input[t] = noisy(time);
            clip.target[t] = tone(time);
        }
    }
    const auto run = train(denoiser::random(1), clips, training{.epochs = 10, .optimizer = adam{.rate = 0.005}});
    if (!run) {
        return 1;
    }

    stream live{run.network};
    std::array<std::array<float, 1>, 48> block{}; // Any length will do. A step is one number for each channel.
    double noise_before = 0;
    double noise_after = 0;
    for (std::size_t first = 0; first < 48'000; first += block.size()) {
        for (std::size_t t = 0; t < block.size(); ++t) {
            block[t] = {noisy(first + t)};
            noise_before += std::pow(block[t][0] - tone(first + t), 2);
        }
        live.predict(block, block);
        for (std::size_t t = 0; t < block.size(); ++t) {
            noise_after += std::pow(block[t][0] - tone(first + t), 2);
        }
    }
    std::printf("The stream keeps %zu bytes, and lowers the noise by %.0f dB.\n", decltype(live)::state_bytes,
                10 * std::log10(noise_before / noise_after));
}
