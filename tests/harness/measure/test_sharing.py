"""Runs that share a machine take different cores, and turns at the GPU."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from insight.common.tools import without_progress
from tests.support.lab import SMALL_BUILD, Lab, eventually, hand_in, succeed
from tests.support.mix import MIX

SLEEPS = hand_in(
    '{nap, COL, "nap"},',
    "#include <unistd.h>\nvoid nap(matrix_t M, vector_t r, vector_t c) { sleep(100); }",
)

STAND_IN_GPU = """
#include <stdio.h>
void cuStandIn(void) {}
const char *__wrap_gpu_open(char *name, size_t size) { snprintf(name, size, "a GPU"); return 0; }
"""
HOLDS_THE_GPU = hand_in(
    '{hold, COL, "hold"},',
    """#include <stdlib.h>
    #include <sys/stat.h>
    #include <unistd.h>
    void cuStandIn(void);
    void hold(matrix_t M, vector_t r, vector_t c)
    {
        cuStandIn();
        mkdir(getenv("ARRIVED"), 0700);
        sleep(100);
    }""",
)


@contextmanager
def running(lab, cores, *options, settings=()):
    command = ["env", *settings, "taskset", "-c", ",".join(map(str, cores)), lab.driver, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as driver:
        try:
            yield driver
        finally:
            driver.kill()


def core_of(driver):
    """Waits until the driver has started a worker, and returns the core that the driver is on."""
    eventually(lambda: subprocess.run(["pgrep", "-P", str(driver.pid)]).returncode == 0)
    (core,) = os.sched_getaffinity(driver.pid)
    return core


def is_claimed(name):
    return f"@rowcol-lab {name}@" in Path("/proc/net/unix").read_text(errors="replace")


def test_each_run_has_its_own_core_or_waits_for_one(lab, capsys):
    succeed(lab.make(SRC=lab.write(SLEEPS)))
    cores, options = sorted(os.sched_getaffinity(0))[:2], ("--row", "0", "--timeout", "100")
    with running(lab, cores[:1], *options) as first:
        assert core_of(first) == cores[0]
        with running(lab, cores, *options) as second:
            if len(cores) > 1:
                assert core_of(second) == cores[1]
            with running(lab, cores[:1], *options) as third:
                # `check-lab`, `grade` and `make explain` must pass this line on.
                assert not list(without_progress([third.stderr.readline().decode()]))
                assert "Waiting for a core" in capsys.readouterr().err
                if len(cores) == 1:
                    second.kill()
                first.kill()
                assert core_of(third) == cores[0]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_no_later_run_takes_a_core_that_a_run_with_threads_is_waiting_for(lab, tmp_path):
    succeed(lab.make(SRC=lab.write(SLEEPS)))
    mix = Lab(tmp_path, LAB=MIX, N=4096, **SMALL_BUILD)
    succeed(mix.make())
    cores, options = sorted(os.sched_getaffinity(0))[:2], ("--row", "0", "--timeout", "100")
    with running(lab, cores[:1], *options) as first:
        core_of(first)
        with running(mix, cores, "--only", "MIX_CORES", "--use-cores", "2") as team:
            eventually(lambda: is_claimed(f"next on core {cores[1]}"))
            with running(lab, cores[1:], *options) as later:
                assert b"Waiting for a core" in later.stderr.readline()
                team.kill()
                assert core_of(later) == cores[1]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_run_waits_for_a_gpu_that_is_in_use_and_for_no_other(lab, tmp_path):
    stand_in = f"{lab.write(STAND_IN_GPU, 'gpu.c')} -Wl,--wrap=gpu_open"
    source = lab.write(HOLDS_THE_GPU)
    succeed(lab.make(SRC=source, LDLIBS=stand_in, NO_CUDA="", TABLES="student baseline floor"))
    cores, gpu = sorted(os.sched_getaffinity(0)), f"GPU-{os.getpid()}"

    def start(name, gpus):
        settings = (f"ARRIVED={tmp_path / name}", f"CUDA_VISIBLE_DEVICES={gpus}")
        return running(lab, cores, "--row", "0", "--timeout", "100", settings=settings)

    with start("first", gpu) as first:
        eventually((tmp_path / "first").exists)
        with start("elsewhere", f"another,{gpu}"):
            eventually((tmp_path / "elsewhere").exists)
        with start("second", f"{gpu},another") as second:
            assert any(b"Waiting for the GPU" in line for line in second.stderr)
            assert not (tmp_path / "second").exists()
            first.kill()
            eventually((tmp_path / "second").exists)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_run_gives_up_the_gpu_before_it_waits_for_several_cores(lab):
    """Otherwise a run that has one of those cores, and waits for the GPU, would block it."""
    gpu = f"GPU-{os.getpid()}"
    command = ["env", f"CUDA_VISIBLE_DEVICES={gpu}", lab.program("tests/unit/gpu_then_team")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as unit:
        assert unit.stdout.readline() == b"gpu\n"
        assert is_claimed(f"gpu {gpu}")
        unit.stdin.write(b"\n")
        assert unit.stdout.readline() == b"team\n"
        assert not is_claimed(f"gpu {gpu}")


@pytest.mark.gpu
def test_runs_take_turns_at_the_gpu(cuda_lab):
    succeed(cuda_lab.make())
    cores, options = sorted(os.sched_getaffinity(0)), ("--only", "student", "--seconds", "1")
    with running(cuda_lab, cores, *options) as one, running(cuda_lab, cores, *options) as other:
        said = one.stderr.read() + other.stderr.read()
        assert (one.wait(), other.wait()) == (0, 0)
    assert said.count(b"Waiting for the GPU") == 1
