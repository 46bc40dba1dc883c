#!/usr/bin/env python3
"""Print the modelled cycles and the flash bytes of one inference on a Cortex-M4F, for ctnn and for plain loops.

usage: table.py [WORD]    only the rows whose name holds WORD
       table.py pruned    the run-time benchmark's pruned networks, before and after `simplified`

Flash is all that a firmware grows by when it calls the network: weights, code, and what they take from libraries.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BOARD = ROOT / "firmware/board"
BOOST = Path(os.environ.get("BOOST_INCLUDE_DIR", "/usr/include")) / "boost"

COMPILER = """arm-none-eabi-g++ -std=c++20 -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -ffreestanding
    -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -Wno-psabi""".split()
LINKING = ["-nostdlib", f"-T{BOARD}/memory.ld", "-Wl,--gc-sections", "-lm", "-lc_nano", "-lgcc"]

FLOAT_CASES = """sigmoid_4_6_3 relu_64_32_10 tanh_16_64_64_4 relu_13_21_7 relu_5_50_50_5 conv_2x8x8_8x3x3
    gru_8x4_16""".split()
INT8_CASES = [("relu_64_32_10", "bytes"), ("relu_64_32_10", "floats"), ("conv_2x8x8_8x3x3", "bytes")]
PRUNED_CASES = ["64-32-10 relu", "16-64-64-4 tanh", "5-50x6-5 relu", "64-128-128-10 relu"]  # As they are numbered.


class Cost(NamedTuple):
    cycles: int
    flash: int


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "boost").symlink_to(BOOST)  # The host's whole include folder would hide the target's C library.
        self.compile("-O2", "-c", BOARD / "startup.cpp", HERE / "harness.cpp")
        self.empty = self.measure_all("plain_loops.cpp", "nothing", "-O2").flash

    def compile(self, *arguments: str | Path) -> None:
        includes = [f"-I{ROOT}/include", f"-I{BOARD}", f"-I{self.folder}"]
        subprocess.run([*COMPILER, *includes, *arguments], cwd=self.folder, check=True)

    def measure_all(self, source: str, case: str, *flags: str) -> Cost:
        elf = self.folder / "case.elf"
        self.compile(*flags, f"-DCASE={case}", HERE / source, "startup.o", "harness.o", *LINKING, "-o", elf)
        text, data = subprocess.check_output(["arm-none-eabi-size", elf], text=True).splitlines()[1].split()[:2]
        report = subprocess.check_output([sys.executable, HERE / "m4_cost.py", elf, "infer"], text=True)
        return Cost(int(report.split()[2]), int(text) + int(data))

    def cell(self, source: str, case: str, *flags: str) -> str:
        cost = self.measure_all(source, case, *flags)
        return f"{cost.cycles:,} / {cost.flash - self.empty:,}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_pruned(bench: Bench) -> None:
    run_time, writer = ROOT / "benchmarks/run_time", bench.folder / "write_pruned"
    sources = [run_time / "ctnn/write_pruned.cpp", run_time / "entries.cpp"]
    subprocess.run(["g++", "-std=c++20", f"-I{ROOT}/include", *sources, "-o", writer], check=True)
    subprocess.run([writer, bench.folder], check=True)
    print_row("Cycles / flash bytes", "Dense", "Simplified")
    print_row(*["---"] * 3)
    for number, name in enumerate(PRUNED_CASES):
        flags = ["-O2", "-include", f"pruned_{number}.hpp"]
        forms = (f"pruned_{number}", f"simplified<pruned_{number}>")
        print_row(name, *(bench.cell("library.cpp", FLOAT_CASES[0], *flags, f"-DGIVEN={form}") for form in forms))


def main(word: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        if word == "pruned":
            print_pruned(bench)
            return
        print_row("Cycles / flash bytes", "ctnn -O2", "loops -O2", "ctnn -Os", "loops -Os")
        print_row(*["---"] * 5)
        for case in FLOAT_CASES:
            if word in case:
                sources = ("library.cpp", "plain_loops.cpp")
                print_row(case, *(bench.cell(source, case, level) for level in ("-O2", "-Os") for source in sources))
        for case, form in INT8_CASES:
            if word in (name := f"int8 {case}, on {form}"):
                fast, small = (bench.cell("library.cpp", case, o, f"-DINT8_ON_{form.upper()}") for o in ("-O2", "-Os"))
                print_row(name, fast, "", small, "")


if __name__ == "__main__":
    main(*sys.argv[1:2])
