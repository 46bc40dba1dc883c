// The page to play with. It holds a picture for every state, and its script only chooses among them: each number on
// the page was computed by the library.
#pragma once

#include <ctnn/io/pictures.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace example {

/// A picture, and what to say under it.
struct scene {
    ctnn::picture picture;
    std::string caption;
};

inline constexpr std::string_view page_start = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>XOR, neuron by neuron</title>
<link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; accent-color: #2f7fdb; font: 1rem/1.5 system-ui, sans-serif }
  body { max-width: 56rem; margin: 0 auto; padding: 0 .75rem 2rem }
  svg { display: block; max-width: 100%; height: auto }
  #network svg { width: 42rem }
  output { display: block; min-height: 3em; margin: .5rem 0 }
  .controls { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; margin: .75rem 0 }
  .controls > * { box-sizing: border-box; min-height: 2.75rem; font: inherit }
  button { min-width: 5rem; padding: 0 1rem; border: 1px solid gray; border-radius: .5rem; cursor: pointer }
  button[aria-pressed=true] { background: #0b62c4; color: white }
  input { flex: 1; min-width: 8rem }
  .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: .75rem }

  @media (max-width: 30rem) { #network [data-layer] text { font-size: 15px } }

  /* The signal reaches each layer a little after the one before. */
  @media (prefers-reduced-motion: no-preference) {
    #network [data-layer] > path, #network .signal { animation: arrive .4s backwards }
    #network [data-layer] > path { animation-delay: calc(var(--layer) * .8s - .6s) }
    #network .signal { animation-delay: calc(var(--layer) * .8s - .3s) }
  }
  @keyframes arrive { from { opacity: 0 } }
</style>

<main>
<h1>XOR, neuron by neuron</h1>
<p>XOR is 1 when exactly one of its two inputs is. No single neuron can compute that, but three can.

<h2>Wired by hand</h2>
<p>Each neuron multiplies its inputs by the weights on their wires and adds its bias. A sigmoid then squeezes that sum
to between 0 and 1. Switch an input, and watch the signal pass.
<div class="controls">
  <button id="a" aria-pressed="false"></button>
  <button id="b" aria-pressed="true"></button>
</div>
<div id="network"></div>
<output id="answer"></output>

<h2>Learned</h2>
<p>This network starts from random weights, and learns from the four rows of the truth table. The colours show its
answer for every pair of inputs. A box has a solid outline once ctnn can prove the answer right for every float in it.
<div class="controls">
  <button id="play">Play</button>
  <input id="epoch" type="range" min="0" value="0" aria-label="Epoch" autocomplete="off">
</div>
<output id="progress" aria-live="off"></output>
<div class="pair"><div id="boundary"></div><div id="loss"></div></div>
<noscript>This page needs JavaScript to show its pictures.</noscript>
</main>
)html";

inline constexpr std::string_view page_end = R"html(<script>
  const byId = id => document.getElementById(id);
  const scenes = kind => document.querySelectorAll(`template.${kind}`);

  function show(scene, place, caption) {
    byId(place).replaceChildren(scene.content.cloneNode(true));
    if (caption) byId(caption).value = scene.dataset.caption;
  }

  const switches = [byId("a"), byId("b")];
  const bit = button => button.getAttribute("aria-pressed") === "true" ? "1" : "0";

  function showSignal() {
    for (const button of switches) button.textContent = `${button.id} = ${bit(button)}`;
    show(scenes("signal")[parseInt(switches.map(bit).join(""), 2)], "network", "answer");
    for (const layer of document.querySelectorAll("#network [data-layer]")) {
      layer.style.setProperty("--layer", layer.dataset.layer);
    }
  }

  for (const button of switches) {
    button.onclick = () => {
      button.setAttribute("aria-pressed", bit(button) === "0");
      showSignal();
    };
  }

  const slider = byId("epoch");
  slider.max = scenes("epoch").length - 1;
  let player = null;

  function showEpoch() {
    show(scenes("epoch")[slider.value], "boundary", "progress");
    slider.setAttribute("aria-valuetext", byId("progress").value);
  }

  function pause() {
    clearInterval(player);
    player = null;
    byId("play").textContent = "Play";
  }

  function play() {
    if (slider.value === slider.max) slider.value = 0;
    showEpoch();
    byId("play").textContent = "Pause";
    player = setInterval(() => {
      slider.stepUp();
      showEpoch();
      if (slider.value === slider.max) pause();
    }, 200);
  }

  byId("play").onclick = () => player ? pause() : play();
  slider.oninput = () => {
    pause();
    showEpoch();
  };

  showSignal();
  showEpoch();
  show(scenes("loss")[0], "loss");
</script>
</html>
)html";

/// `signals` has a scene for each row of the truth table, in binary order.
inline std::string xor_page(const std::vector<scene>& signals, const std::vector<scene>& epochs,
                            const ctnn::picture& loss) {
    std::string page(page_start);
    const auto append = [&](std::string_view kind, const std::vector<scene>& scenes) {
        for (const scene& one : scenes) {
            page +=
                ctnn::io::svg::element("template", {{"class", kind}, {"data-caption", one.caption}}, one.picture.svg);
        }
    };
    append("signal", signals);
    append("epoch", epochs);
    append("loss", {{loss, ""}});
    return page.append(page_end);
}

} // namespace example
