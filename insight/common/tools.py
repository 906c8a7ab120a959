"""Runs other programs, and prints text safely even if a program or a student wrote it."""

import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from insight.common.language import columns, is_english, later

LONGEST_RUN = 600
PROGRESS = "... "  # how harness/run/progress.c begins a line about a long call
# A piece of text that must not be split. Chinese has no spaces, so there a piece is one character
# with its punctuation.
UNBROKEN = re.compile(r" *[（“]*(?:[\u4e00-\u9fff]|[^ （“\u4e00-\u9fff]*)[，。、；：？！）”]*")
CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
PACKAGES = {
    "valgrind": later("it is in the package valgrind"),
    "llvm-mca": later("it is in the package llvm"),
    "cuobjdump": later("it comes with the CUDA toolkit"),
    "nvdisasm": later("it comes with the CUDA toolkit"),
    "nvcc": later("it comes with the CUDA toolkit"),
}


class Unavailable(Exception):
    """Something cannot be done here. The message says why, for a student."""


def need(program: str) -> None:
    if not shutil.which(program):
        where = PACKAGES.get(program, later("it comes with binutils"))
        raise Unavailable(f"{program} is not installed; {where}")


def attempt(
    *command: str | Path | int, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    need(words[0])
    try:
        return subprocess.run(
            words,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=LONGEST_RUN,
            close_fds=False,  # so that a make which we start can use its parent's jobserver
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{words[0]} did not finish in {LONGEST_RUN} s") from None


def without_progress(lines: Iterable[str]) -> Iterator[str]:
    """Shows what the driver tells about a long call as it comes, and yields all other lines."""
    for line in lines:
        if line.startswith(PROGRESS):
            print(line, end="", file=sys.stderr, flush=True)
        else:
            yield line


def follow(
    *command: object,
    environment: Mapping[str, str] | None = None,
    given: IO[bytes] | int = subprocess.DEVNULL,
    prepare: Callable[[], None] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a program that has its own time limits, such as the driver, and shows its progress.

    `given` is its standard input, and `prepare` is called in its process before it starts.
    """
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as printed:
        with subprocess.Popen(
            words,
            env=environment,
            stdin=given,
            preexec_fn=prepare,
            stdout=printed,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as program:
            try:
                errors = "".join(without_progress(program.stderr or ()))
            except BaseException:
                program.kill()
                raise
        printed.seek(0)
        output = printed.read().decode("utf-8", "replace")
    return subprocess.CompletedProcess(words, program.returncode, output, errors)


def output_of(*command: str | Path | int) -> str:
    result = attempt(*command)
    if result.returncode:
        raise Unavailable(f"{command[0]} failed: {result.stderr.strip()[-1000:]}")
    return result.stdout


def printable(text: str) -> str:
    """Replaces every control character that a terminal would act on."""
    return CONTROLS.sub("\ufffd", text)


def wrap_by_columns(text: str, width: int, first: str, rest: str) -> list[str]:
    lines = [first]
    for word in UNBROKEN.findall(text):
        if word.strip() and lines[-1].strip() and columns(lines[-1] + word) > width:
            lines.append(rest + word.lstrip())
        else:
            lines[-1] += word
    return [line.rstrip() for line in lines]


def say(text: str = "", indent: int = 0) -> None:
    """Prints one paragraph, wrapped to the terminal's width."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    first, rest = " " * indent, " " * (indent + 2)
    if not is_english():
        print(*wrap_by_columns(printable(text), width, first, rest), sep="\n", flush=True)
        return
    wrapper = textwrap.TextWrapper(
        width, first, rest, break_long_words=False, break_on_hyphens=False
    )
    print(wrapper.fill(printable(text)), flush=True)


def figure(number: float) -> str:
    """Formats a number with three significant digits, as the driver does."""
    return f"{float(f'{number:.3g}'):,.0f}" if abs(number) >= 99.95 else f"{number:#.3g}"


def duration(ns: float) -> str:
    """Formats a time in the unit that suits it, as the driver does."""
    for unit in ("ns", "us", "ms"):
        if ns < 999.5:
            return f"{figure(ns)} {unit}"
        ns /= 1000
    return f"{figure(ns)} s"


def percent(share: float) -> str:
    """Formats 0.873 as 87 and 0.0012 as 0.12, without the sign."""
    return f"{100 * share:.0f}" if share >= 0.0995 else f"{100 * share:#.2g}"
