#!/usr/bin/env python3
"""Take the four MLPerf Tiny models from their .tflite files to firmware, check them in QEMU, and print what they cost.

FOLDER has a folder for each model, with model.tflite, and inputs.csv and outputs.csv as the reference kernels gave them.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import BOARD, BOOST, COMPILER, HERE, LINKING, ROOT, print_row

MODELS = ["kws_int8", "anomaly_int8", "resnet_int8", "vww_int8"]
M4 = (COMPILER, "mps2-an386")
M55 = ([word.replace("cortex-m4", "cortex-m55") for word in COMPILER if not word.startswith("-mfpu")], "mps3-an547")


def bytes_in(rows: Path, header: str, end: str) -> list[list[int]]:
    scale, zero = (float(re.findall(rf"MODEL_{end}_{name} \(?([-+.e\d]+)", header)[0]) for name in ("SCALE", "ZERO"))
    return [[round(float(cell) / scale + zero) for cell in line.split(",")] for line in rows.read_text().split()]


def flash_and_ram(file: Path) -> tuple[int, int]:
    text, data, bss = map(int, subprocess.check_output(["arm-none-eabi-size", file], text=True).split()[6:9])
    return text + data, data + bss


def measure(importer: Path, model: Path, work: Path, target: tuple[list[str], str], only_check: bool) -> list[int]:
    """Instructions, cycles, flash, RAM with the stack, and milliseconds to build."""
    compiler, board = target
    flags = ["-O2", f"-I{ROOT}/include", f"-I{BOARD}", f"-I{work}"]
    start = time.monotonic()
    subprocess.run([importer, model / "model.tflite", "--name=model", "-omodel.h", "--c-source=model.cpp"], cwd=work, check=True)
    header = (work / "model.h").read_text()
    rows = ",\n".join(f"{{{str(row)[1:-1]}}}" for row in bytes_in(model / "inputs.csv", header, "INPUT"))
    (work / "rows.hpp").write_text(f"const signed char rows[][MODEL_INPUT_SIZE] = {{{rows}}};\n")
    subprocess.run([*compiler, *flags, "-c", "model.cpp"], cwd=work, check=True)
    sources = [HERE / "mlperf_harness.cpp", BOARD / "startup.cpp", "model.o"]
    subprocess.run([*compiler, *flags, *sources, *LINKING, "-o", "model.elf"], cwd=work, check=True)
    milliseconds = round(1000 * (time.monotonic() - start))

    qemu = f"qemu-system-arm -M {board} -display none -serial none -monitor none -semihosting -kernel model.elf"
    printed = subprocess.run(qemu.split(), cwd=work, check=True, capture_output=True, text=True, timeout=120).stderr
    lines = [[int(word) for word in line.split()] for line in printed.splitlines()]
    if [line[1:] for line in lines] != bytes_in(model / "outputs.csv", header, "OUTPUT"):
        sys.exit(f"{model.name} on {board} does not give the bytes of outputs.csv")
    if only_check:
        return []

    # Linked from this one function, it is the network alone, with what that takes from libraries.
    alone = [*compiler, "model.o", *LINKING, "-Wl,--entry=model_run_int8", "-o", "alone.elf"]
    subprocess.run(alone, cwd=work, check=True)
    flash, ram = flash_and_ram(work / "alone.elf")
    cost = [sys.executable, HERE / "m4_cost.py", work / "model.elf", "model_run_int8", board]
    instructions, _, cycles, _ = subprocess.check_output(cost, text=True).split()
    return [int(instructions), int(cycles), flash, ram + max(line[0] for line in lines), milliseconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("importer", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true", help="only compare the outputs")
    given = parser.parse_args()
    if not given.check:
        print_row("Model", "M4 cycles", "M4 instructions", "M55 instructions", "Flash", "RAM", "Seconds to build")
        print_row(*["---"] * 7)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "boost").symlink_to(BOOST)
        for name in MODELS:
            model = given.folder.resolve() / name
            m4, m55 = (measure(given.importer.resolve(), model, work, target, given.check) for target in (M4, M55))
            if not given.check:
                print_row(name, *(f"{n:,}" for n in (m4[1], m4[0], m55[0], m4[2], m4[3])), f"{m4[4] / 1000:.1f}")
    print(f"All outputs match. No step took more than {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB.")


if __name__ == "__main__":
    main()
