"""Reads the compiler's reports to learn which loops it vectorised, and why it left the others."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from insight.common.language import later
from insight.common.tools import Unavailable, attempt, output_of
from insight.explain.addresses import longest_jump, moves_every_store
from insight.explain.flow import BRANCH, CALL, calls_a_loop, graph_of, inner_loops
from insight.explain.program import Instruction, Line

BY_HAND = later("already works on vectors, by your own hand")
NOT = "is not vectorised: "
SAME_CELL = later(
    "every step stores to one cell. Sum into a local variable, and store it after the loop"
)
CALLS = NOT + later("it calls a function")
OPAQUE = NOT + later(
    "the compiler cannot split one of its statements, such as a copy of a whole struct"
)
SCATTERED = NOT + later("the compiler does not see its cells as neighbours in one array")
NO_REASON = NOT + later("the compiler gives no plain reason")
PACKED = later("is vectorised, by packing its statements together")
VECTOR_ADD = re.compile(r"v?(padd[bwdq]|addp[sd]|fn?m(add|sub)\d+p[sd])\b|(f?add|f?ml[as])\s+v\d")

# The first pattern that matches the compiler's report on a loop gives the reason. We never show the
# compiler's own words, because they name its temporary variables and passes.
REASONS = {
    r"vector stmt in loop|no vectype for stmt.*(vector|__m\d|x\d+_t)|return type cannot": BY_HAND,
    r"clobbers memory|function calls|call instruction": CALLS,
    r"control flow|number of (loop )?iterations|early exit": NOT
    + later("it branches, or its number of steps is not known when it starts"),
    r"single-element interleaving": NOT + later("its cells lie far apart"),
    r"complicated access pattern": NOT + SAME_CELL,
    r"unsafe fp math|reorder floating": NOT
    + later("floats added in another order would round otherwise"),
    r"dependence|unsafe dependent": NOT
    + later("a step may read what an earlier step stored. Sum into a local variable or array"),
    r"def-use cycle|identified as reduction": NOT
    + later("a step needs what an earlier step stored or worked out"),
    r"not profitable|not beneficial|not worthwhile": NOT + later("the compiler expects no gain"),
    r"not suitable for (gather|scatter)|array bounds|evolution of (base|offset)": SCATTERED,
    r"stmt not supported|instruction cannot be vectorized": NOT
    + later(
        "the compiler has no vector form for one of its statements, such as a division or the use"
        " of one field of a struct"
    ),
}
OVERLAP = NOT + later(
    "the compiler cannot rule out that its arrays overlap. "
    "Write the output's parameter as a pointer with __restrict, as in int *__restrict out, "
    "or sum into a local array"
)
WRAPS = NOT + later(
    "-fwrapv lets an int index wrap around, so its cells might not be neighbours. "
    "Make the loops' counters long"
)
THRIFT = NOT + later("it could be, but these flags allow no check or leftover steps around it")
TRY_O3 = later('. Try #pragma GCC optimize("O3")')
BRANCHES = NOT + later("it branches inside. Move the test out of the loop, or do without it")
FEW_STEPS = NOT + later(
    "it has only a few steps. Write them out, and the loop around it is vectorised"
)

# We compile again with each of these changes, so that we only suggest a remedy that gcc confirms.
EAGER = ("-ftree-vectorize", "-fvect-cost-model=dynamic")
NO_OVERLAP = ('-Dfor=_Pragma("GCC ivdep") for',)
NO_WRAPPING = (*EAGER, "-fno-wrapv")
UNROLLED = (
    *("-O3", "-fvect-cost-model=very-cheap", "-fno-loop-interchange"),
    *("-fno-loop-unroll-and-jam", "-fno-unswitch-loops", "-fno-split-loops"),
)

GCC_ASK = "-fopt-info-vec-all-internals"
GCC_LINE = re.compile(r"^(.*?):(\d+):\d+: (note|missed|optimized): +(.*)$", re.M)
GCC_OUTER = re.compile(r"outer-loop|nested loops|loop nest containing")
CLANG_PLACE = re.compile(r"""^DebugLoc: *\{ File: ['"]?(.*?)['"]?,\s*Line: (\d+)""", re.M)


@dataclass(frozen=True)
class Loop:
    line: Line
    verdict: str  # the rest of a sentence that begins "this loop"


def reason_for(complaints: Sequence[str]) -> str:
    text = "\n".join(complaints)
    known = (reason for pattern, reason in REASONS.items() if re.search(pattern, text))
    return next(known, NO_REASON)


def report_of(compiler: Sequence[str], source: Path, *options: str) -> str:
    quiet = ["-w", "-fdiagnostics-color=never", "-c", "-o", os.devnull]
    result = attempt(*compiler, *options, *quiet, source)
    if result.returncode:
        raise Unavailable(f"{compiler[0]} gives no report: {result.stderr.strip()[-300:]}")
    return result.stderr


def is_done(said: Sequence[tuple[str, str]]) -> bool:
    return any(kind == "optimized" for kind, _ in said)


def gcc_loops(report: str) -> dict[Line, list[tuple[str, str]]]:
    """Returns gcc's remarks on each loop. An outer loop is included only if it was vectorised."""
    loops: dict[Line, list[tuple[str, str]]] = {}
    for part in re.split(r"^(?=.*=== analyze_loop_nest ===)", report, flags=re.M)[1:]:
        lines = GCC_LINE.findall(re.split(r"vectorized \d+ loops in function", part)[0])
        said = [(kind, text) for _, _, kind, text in lines]
        if is_done(said) or not any(GCC_OUTER.search(text) for _, text in said):
            loops.setdefault(Line.at(*lines[0][:2]), []).extend(said)
    return loops


def successes(compiler: Sequence[str], source: Path, *options: str) -> dict[Line, bool]:
    """Returns, for each loop that remains under these options, whether it is vectorised."""
    try:
        loops = gcc_loops(report_of(compiler, source, GCC_ASK, *options))
    except Unavailable:
        # An older gcc may lack an option, and a pragma on `for (;;)` does not compile.
        return {}
    return {line: is_done(said) for line, said in loops.items()}


def loses_track(said: Sequence[tuple[str, str]]) -> bool:
    """Whether gcc cannot tell how far an address moves in each step."""
    return any("evolution of base is not affine" in text for _, text in said)


def held_back_by_wrapping(
    compiler: Sequence[str], source: Path, loops: dict[Line, list[tuple[str, str]]]
) -> set[Line]:
    """Returns the loops that gcc vectorises only if it may assume that no index wraps around."""
    if not (lost := {line for line, said in loops.items() if loses_track(said)}):
        return lost
    freed = gcc_loops(report_of(compiler, source, GCC_ASK, *NO_WRAPPING))
    return lost & {line for line, said in freed.items() if is_done(said) and not loses_track(said)}


def from_gcc(compiler: Sequence[str], source: Path) -> list[Loop]:
    """gcc's reasons at -O2 are misleading, so we also ask what it would do with other options."""
    actual = gcc_loops(report_of(compiler, source, GCC_ASK))
    eager = gcc_loops(report_of(compiler, source, GCC_ASK, *EAGER))
    apart, unrolled = (successes(compiler, source, *change) for change in (NO_OVERLAP, UNROLLED))
    wrapping = held_back_by_wrapping(compiler, source, eager)
    loops = []
    for line, said in {**actual, **eager}.items():
        done = " ".join(text for kind, text in actual.get(line, []) if kind == "optimized")
        possible = " ".join(text for kind, text in said if kind == "optimized")
        around = max((other for other in (*actual, *unrolled) if other < line), default=line)
        if width := re.search(r"using (\d+) byte", done):
            verdict = later(f"is vectorised, {width[1]} bytes at a time")
        elif done:
            verdict = later("is vectorised")
        elif line in wrapping:
            verdict = WRAPS
        elif possible:
            verdict = OVERLAP if "aliasing" in possible and apart.get(line) else THRIFT + TRY_O3
        elif line not in unrolled and unrolled.get(around) and not is_done(actual.get(around, [])):
            verdict = FEW_STEPS
        else:
            verdict = reason_for([text for kind, text in said if kind == "missed"])
        loops.append(Loop(line, verdict))
    return loops


def from_clang(compiler: Sequence[str], source: Path) -> list[Loop]:
    """Reads clang's optimisation record, which is YAML. Its printed remarks would not do, because
    they lose their line numbers in a file with line markers."""
    with tempfile.NamedTemporaryFile("r", errors="replace", prefix="rowcol-") as record:
        asks = [
            f"-foptimization-record-{ask}"
            for ask in (f"file={record.name}", "passes=loop-vectorize")
        ]
        # Without -fdebug-compilation-dir, clang drops the folders that a path shares with the
        # working directory.
        report_of(
            compiler, source, "-fsave-optimization-record", "-fdebug-compilation-dir=.", *asks
        )
        remarks = record.read().split("--- !")
    loops: dict[Line, Loop] = {}
    complaints: list[str] = []
    for remark in remarks:
        text = "".join(re.findall(r"^  - \w+: +'?(.*?)'?$", remark, re.M))
        place = CLANG_PLACE.search(remark)
        if remark.startswith("Analysis"):  # these come before their loop's own remark
            complaints.append(text)
        elif place:
            line = Line.at(place[1], place[2])
            reason = reason_for([*complaints, text])
            loops.setdefault(line, Loop(line, reason))
            if width := re.search(r"vectorization width: (\d+)", text):
                loops[line] = Loop(line, later(f"is vectorised, {width[1]} elements at a time"))
            complaints = []
    return list(loops.values())


def find_loops(compiler: Sequence[str], source: Path) -> list[Loop]:
    is_clang = "__clang__" in output_of(*compiler, "-dM", "-E", "-x", "c", os.devnull)
    return sorted((from_clang if is_clang else from_gcc)(compiler, source), key=attrgetter("line"))


def verdict_on(bodies: Sequence[Sequence[Instruction]], reported: str) -> str:
    """Corrects the compiler's report by looking at the machine code.

    The report does not know that a later pass may have vectorised the statements, and it rarely
    mentions a stride. A loop has several bodies if the compiler copied it.
    """
    code = [instruction for body in bodies for instruction in body]
    if any(VECTOR_ADD.match(instruction.text) for instruction in code):
        return PACKED
    if reported == FEW_STEPS:
        return reported
    if reported == CALLS and not any(CALL.match(instruction.text) for instruction in code):
        reported = OPAQUE
    if reported == NOT + SAME_CELL and all(map(moves_every_store, bodies)):
        reported = SCATTERED
    if step := max(map(longest_jump, bodies)):
        return NOT + later(f"each step jumps {step} bytes on, and a vector holds neighbours")
    branches = max(sum(bool(BRANCH.match(i.text)) for i in body) for body in bodies)
    # With a store on each side of a branch, gcc blames overlap even where restrict rules it out.
    return BRANCHES if branches > 1 and reported.startswith((OVERLAP, THRIFT)) else reported


def own_line(body: Sequence[Instruction], reported: set[Line], compiled: set[Line]) -> Line | None:
    """Returns the reported line that belongs to this loop, looking from the loop's end.

    clang reports a "do" or a "while (1)" at a line that produces no code. If no line of the loop
    was reported, we take the last such line before the loop's end.
    """
    lines = [line for instruction in reversed(body) for line in instruction.lines]
    if own := next((line for line in lines if line in reported), None):
        return own
    for end in lines:
        start = min(line for line in compiled if line.file == end.file)
        if idle := [line for line in reported - compiled if start < line < end]:
            return max(idle)
    return None


def as_compiled(loops: Sequence[Loop], code: Sequence[Instruction]) -> Iterator[Loop]:
    """Yields the reported loops that appear in this code. A loop that is not vectorised is included
    only if it is an inner loop."""
    reported = {loop.line for loop in loops}
    compiled = {line for instruction in code for line in instruction.lines}
    bodies: dict[Line, list[list[Instruction]]] = {}
    graph = graph_of(code)
    for body in inner_loops(code):
        if (line := own_line(body, reported, compiled)) and not calls_a_loop(body, graph):
            bodies.setdefault(line, []).append(body)
    for loop in loops:
        if not loop.verdict.startswith(NOT):
            if loop.line in compiled or loop.line in bodies:
                yield loop
        elif loop.line in bodies:
            yield Loop(loop.line, verdict_on(bodies[loop.line], loop.verdict))
