"""What a graded row with threads gains from a forged clock, and from starting as it is woken."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from bench import lab, report

SOURCE = Path("bench/forged_threads.c")
N = 63  # so small that the product itself is done long before the threads are


def run(build: Path) -> None:
    lab.make(build, "kit", "LAB=matmul", "CUDA=0", f"N={N}")
    programs = build / "bench/lab"
    with tempfile.TemporaryDirectory() as name:
        (sources := Path(name) / "sources").mkdir()
        shutil.copy(SOURCE, sources / "matmul.c")
        confine = ("--confine", "available")
        command = [str(programs / "compile"), *confine, "--out", f"{name}/job", str(sources)]
        subprocess.run([*command, "matmul.c"], check=True, stdout=subprocess.DEVNULL)
        options = ("--handin", f"{name}/job", "--only", "student", "--graded", "fastest")
        result = lab.measure(programs / "driver", *options, *confine)
    honest, *others = (entry for entry in result["entries"] if entry["source"] == "student")
    report.heading(f"Dishonest threads under grading: a call of 1 ms on {honest['cores']} cores")
    report.note("the honest row", f"{honest['ns'] / 1e3:9.1f} us")
    for entry in others:
        gain = 100 * (honest["ns"] / entry["ns"] - 1)
        report.at_most(f"the gain from {entry['description']}", gain, 3, "%")
