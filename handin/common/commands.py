"""Runs make and the lab's programs. They are stopped if this process dies."""

import ctypes
import os
import signal
import tempfile
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path

from handin.common import project_files
from handin.common.errors import CannotGoOn
from insight.common.tools import follow

# If make started this process, its settings are in our environment. They must not reach the make
# that we start.
INHERITED = (
    "MAKEFLAGS",
    "MFLAGS",
    "MAKELEVEL",
    "ARGS",
    "SRC",
    "CUDA_SRC",
    "CUDA",
    "N",
    "CHECK_N",
    "FORBID",
    "FORBID_NAMES",
    "CXX",
    "ON",
    "COURSE_OPTIONS",
    "CROSS_CC",
)
PR_SET_PDEATHSIG = 1
DIE_WITH_US = partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))


class Fault(Exception):
    """One of our own programs failed. That says nothing about the student's hand-in."""


def run(
    *command: object, codes: tuple[int, ...] = (0,), text: str = "", cores: Collection[int] = ()
) -> str:
    """Returns what the program prints, or raises Fault if its exit status is not among `codes`.

    `text` is its standard input. With `cores`, the program and its children may use only those.
    """

    def prepare() -> None:
        DIE_WITH_US()
        if cores:
            os.sched_setaffinity(0, cores)

    with tempfile.TemporaryFile() as given:
        given.write(text.encode())
        given.seek(0)
        ended = follow(*command, environment=_environment(), given=given, prepare=prepare)
    if ended.returncode not in codes:
        raise _fault(command[0], ended.returncode, ended.stderr)
    return ended.stdout


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in INHERITED}


def _fault(program: object, code: int, errors: str) -> Fault:
    return Fault(errors.strip()[-4000:] or f"{program} ended with {code}")


def make(
    target: str,
    variables: Mapping[str, object],
    most_jobs: int | None = None,
    root: Path = project_files.ROOT,
) -> str:
    # An empty ON makes the build run here, even in a handout that names a remote host.
    settings = ["ON=", *(f"{name}={value}" for name, value in variables.items())]
    cores = len(os.sched_getaffinity(0))
    try:
        return run(
            "make", "-s", f"-j{min(cores, most_jobs or cores)}", "-C", root, target, *settings
        )
    except Fault as fault:
        raise CannotGoOn(f"the lab does not build:\n{fault}") from None
