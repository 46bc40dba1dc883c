"""Plays with the XOR page in Chromium, and measures every picture there.

Usage: browser.py CHROMIUM FOLDER_OF_THE_PAGE [FOLDER_OF_MORE_PICTURES...]
"""

import itertools
import math
import pathlib
import re
import sys
import unittest

from chromium import Chromium

FOLDERS = [pathlib.Path(name) for name in sys.argv[2:]]
PAGE = FOLDERS[0] / "xor.html"


def setUpModule():
    global browser
    browser = Chromium(sys.argv[1])
    unittest.addModuleCleanup(browser.close)


def each(selector, expression):
    return browser.evaluate(f"[...document.querySelectorAll(`{selector}`)].map(it => {expression})")


def words(selector):
    return each(selector, "it.textContent")


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


class Page(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(browser.seen("Runtime.exceptionThrown"), [])
        requested = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
        self.assertEqual(requested - {"data:,"}, {PAGE.resolve().as_uri()})

    def check_signal(self, a, b):
        sums = [20 * a + 20 * b - 10, -20 * a - 20 * b + 30]
        sums.append(20 * sigmoid(sums[0]) + 20 * sigmoid(sums[1]) - 30)
        self.assertEqual(words("#a, #b"), [f"a = {a}", f"b = {b}"])
        self.assertEqual(each("#a, #b", "it.ariaPressed === 'true'"), [a, b])
        shown = [float(text.removeprefix("Σ ")) for text in words("#network .sum") + words("#network .activation")]
        for number, expected in zip(shown, sums + [a, b] + [sigmoid(z) for z in sums], strict=True):
            self.assertAlmostEqual(number, expected, delta=abs(expected) * 0.005)  # Three digits are shown.
        self.assertRegex(words("#answer")[0], f"{a} XOR {b} is {a ^ b}")

    def check_epoch(self):
        """The caption's count of right rows is what the picture shows. Gives the epoch, the loss and that count."""
        caption = re.fullmatch(r"Epoch (\d+): the loss is (\S+), with (\d) of 4 rows right.", words("#progress")[0])
        epoch, loss, right = int(caption[1]), float(caption[2]), int(caption[3])
        self.assertIn(f"XOR after {epoch:,} epochs", words("#boundary text"))
        # The view is the boxes' -0.1 to 1.1, and 12% more at each end.
        pixels = [360 * (bit + 0.244) / 1.488 for bit in (0, 1)]
        shown_right = 0
        for a, b in itertools.product((0, 1), repeat=2):
            inside = f"it.isPointInFill(new DOMPoint({pixels[a]}, {360 - pixels[b]}))"
            is_right = any(each(f"#boundary .hue{a ^ b}.line.tint", inside))
            self.assertTrue(is_right or not any(each("#boundary [data-verdict=proved]", inside)))
            shown_right += is_right
        self.assertEqual(shown_right, right)
        return epoch, loss, right

    def test_clicks_switch_the_inputs(self):
        browser.open(PAGE)
        self.check_signal(0, 1)
        for button, a, b in [("#a", 1, 1), ("#b", 1, 0), ("#a", 0, 0), ("#b", 0, 1)]:
            browser.click(button)
            self.check_signal(a, b)

    def test_the_signal_passes_layer_by_layer(self):
        def layers_lit():
            return each("#network [data-layer]", "getComputedStyle(it.querySelector('.signal')).opacity === '1'")

        browser.open(PAGE)
        browser.wait_for("document.getAnimations().length === 0")
        browser.call("Animation.setPlaybackRate", playbackRate=0)  # The test sets the clock.
        browser.click("#a")
        stages = []
        for milliseconds in range(0, 3000, 100):
            browser.evaluate(f"for (const one of document.getAnimations()) one.currentTime = {milliseconds}")
            stages.append(layers_lit())
        browser.call("Animation.setPlaybackRate", playbackRate=1)
        self.assertEqual([lit for lit, _ in itertools.groupby(stages)], [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]])

        browser.open(PAGE, motion="reduce")
        browser.click("#a")
        self.assertEqual(layers_lit(), [1, 1, 1])

    def test_dragging_forms_the_boundary(self):
        browser.open(PAGE)
        frames = []
        browser.mouse("Pressed", "#epoch", 0.01)
        for tenth in range(11):
            browser.mouse("Moved", "#epoch", tenth / 10)
            frames.append(self.check_epoch())
        browser.mouse("Released", "#epoch", 1)

        epochs, losses, right = zip(*frames)
        self.assertEqual(list(epochs), sorted(set(epochs)))
        self.assertEqual((epochs[0], epochs[-1]), (0, 2000))
        self.assertGreater(losses[0], 0.12)  # Answering 0.5 to everything costs 0.125.
        self.assertLess(losses[-1], 0.001)
        self.assertLess(right[0], 4)
        self.assertEqual(right[-1], 4)
        self.assertEqual(each("#boundary [data-verdict]", "it.dataset.verdict"), ["proved"])

    def test_the_keyboard_does_everything(self):
        browser.open(PAGE)
        browser.press("Tab", " ")
        self.check_signal(1, 1)
        browser.press("Tab", "Enter")
        self.check_signal(1, 0)

        browser.press("Tab", "Enter")
        browser.wait_for("document.getElementById('epoch').value > 1")
        self.assertEqual(words("#play"), ["Pause"])
        browser.press("Tab", "End")
        self.assertEqual(words("#play"), ["Play"])
        self.assertEqual(self.check_epoch()[0], 2000)
        browser.press("Home", "ArrowRight")
        self.assertEqual(self.check_epoch()[0], 20)

    def test_it_fits_a_phone(self):
        browser.open(PAGE, width=320, phone=True)
        self.assertEqual(browser.evaluate("document.documentElement.scrollWidth"), 320)
        self.assertGreaterEqual(min(each("button, input", "it.offsetHeight")), 44)


def contrast(first, second):
    """As WCAG defines it, between two colours such as "rgb(1, 2, 3)"."""
    def luminance(colour):
        channels = [int(number) / 255 for number in re.findall(r"\d+", colour)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted([luminance(first), luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


class Pictures(unittest.TestCase):
    def test_each_is_valid_and_no_text_is_cut_or_covered(self):
        paths = [path for folder in FOLDERS for path in sorted(folder.glob("*.svg"))]
        self.assertGreater(len(paths), 20)
        for path in paths:
            with self.subTest(path.name):
                browser.open(path)
                self.assertEqual(words("parsererror, script"), [])
                paper = each("svg", "it.getBoundingClientRect().toJSON()")[0]
                texts = each("text", "({words: it.textContent, ...it.getBoundingClientRect().toJSON()})")
                for text in texts:
                    self.assertTrue(text["left"] >= 0 and text["right"] <= paper["right"] and
                                    text["top"] >= 0 and text["bottom"] <= paper["bottom"], text)
                for a, b in itertools.combinations(texts, 2):
                    if a["top"] + 2 < b["bottom"] and b["top"] + 2 < a["bottom"]:  # A line's box has room to spare.
                        self.assertTrue(a["right"] <= b["left"] or b["right"] <= a["left"], (a, b))

    def test_text_stands_out_from_opaque_paper_in_either_theme(self):
        papers = set()
        for scheme, name in itertools.product(("light", "dark"), ("xor_network.svg", "xor_boundary.svg")):
            browser.open(FOLDERS[0] / name, scheme=scheme)
            paper = each("svg > .paper", "getComputedStyle(it).fill")[0]
            self.assertRegex(paper, r"^rgb\(")
            papers.add(paper)
            for ink in set(each("text", "getComputedStyle(it).fill")):
                self.assertGreaterEqual(contrast(ink, paper), 4.5)
        self.assertEqual(len(papers), 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
