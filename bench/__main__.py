"""Runs the parts of the benchmark that are named, or all of them."""

import argparse
from pathlib import Path

from bench import (
    aurora_cpu,
    aurora_gpu,
    cpu,
    double32,
    forged_threads,
    gpu,
    grading,
    lab,
    labs,
    long_calls,
    matmul_cpu,
    matmul_gpu,
    scan_gpu,
    sort,
    spmv_cpu,
    spmv_gpu,
    verdicts,
)

PARTS = {
    "cpu": cpu.run,
    "gpu": gpu.run,
    "poly": labs.poly,
    "perflab": labs.perflab,
    "scan": labs.scan,
    "scan-gpu": scan_gpu.run,
    "matmul": matmul_cpu.on_one_core,
    "matmul-cores": matmul_cpu.on_several_cores,
    "matmul-gpu": matmul_gpu.run,
    "spmv": spmv_cpu.run,
    "spmv-gpu": spmv_gpu.run,
    "sort": sort.on_one_core,
    "sort-cores": sort.on_several_cores,
    "aurora-cpu": aurora_cpu.run,
    "aurora-gpu": aurora_gpu.run,
    "double32-cpu": double32.on_cpu,
    "double32-gpu": double32.on_gpu,
    "clock": lab.clock,
    "forged-threads": forged_threads.run,
    "steadiness": lab.steadiness,
    "steadiness-gpu": gpu.steadiness,
    "compare": verdicts.run,
    "edit": lab.edit_to_result,
    "long": long_calls.run,
    "grading": grading.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]!r}; choose from {', '.join(PARTS)}")

    machine = lab.measure(lab.make_driver(options.build, "CUDA=0"), "--seconds", "0.1")["machine"]
    print(f"{machine['cpu']}, at {machine['core_ghz']:.2f} GHz\n{machine['compiler']}")
    for part in options.parts or PARTS:
        PARTS[part](options.build)


main()
