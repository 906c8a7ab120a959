"""Gives advice by comparing a row's counts of instructions and cache misses with the expert's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from insight.common.language import tr
from insight.common.tools import figure
from insight.explain.addresses import follows_data, goes_in_order, longest_jump
from insight.explain.cachegrind import Profile
from insight.explain.flow import BRANCH
from insight.explain.pipeline import Limit, Prediction
from insight.explain.program import Instruction, Line

LINE_BYTES = 64  # of a cache line
CLEARLY_MORE = 1.4  # times the expert's
WORTH_MORE_WORK = 1.1  # times the expert's CPE
WAITING_CORE, BUSY_CORE = 2.5, 3  # instructions per cycle; any recent core can finish four
MISS_CYCLES = 10  # about what a first-level miss costs, if the next level has the data
WRONG_GUESS_CYCLES = 15  # about what a mispredicted branch costs
SHORT_LOOP = 10  # with so few instructions in a step, counting and jumping are a large share
# The model's time for the busiest loop must be within these shares of the row's measured time.
LEAST_EXPLAINED, MOST_EXPLAINED = 0.6, 2.0
VECTOR = re.compile(r"%[yz]mm|^v?p(?!xor)[a-z]+ .*%xmm|^v?(add|mul|fmadd\d*)p[sd]|\bv\d+\.")
TEST_OF_VECTOR = re.compile(r"^(v?ptest|k(or)?test|v?p?movmsk|[su]m(in|ax)v)")


@dataclass(frozen=True)
class InnerLoop:
    lines: set[Line]  # the source lines of its instructions, including lines inside intrinsics
    own_line: Line | None  # the student's own line that has the most instructions in it
    is_strided: bool
    is_in_order: bool  # this and is_strided are both false if the code does not show which
    body: Sequence[Instruction]

    @property
    def has_vectors(self) -> bool:
        return any(VECTOR.search(instruction.text) for instruction in self.body)

    @property
    def branches(self) -> int:
        return sum(bool(BRANCH.match(instruction.text)) for instruction in self.body)

    @property
    def only_counts(self) -> bool:
        """Whether its one branch just counts the steps, as in most vectorised loops."""
        tests_data = any(TEST_OF_VECTOR.search(instruction.text) for instruction in self.body)
        return self.has_vectors and self.branches == 1 and not tests_data


@dataclass(frozen=True)
class Evidence:
    mine: Profile
    expert: Profile | None
    loops: Sequence[InnerLoop]
    once: float  # the misses per element that fetching all the data once would cause
    cpe: float
    slowness: float  # the row's CPE divided by the expert's
    may_use_vectors: bool = True
    prediction: Prediction | None = None  # for the busiest loop
    callers: Mapping[Line, set[Line]] = field(default_factory=dict)  # from own_callers

    def place_of(self, line: Line) -> str:
        """Students cannot change a library's line, so we first name their own lines that use it."""
        own = ", ".join(map(str, sorted(self.callers.get(line, ()))))
        return f"{own} ({line.file.name}:{line.number})" if own else str(line)

    def instructions_in(self, loop: InnerLoop) -> float:
        return sum(self.mine.per_element("Ir", line=line) for line in loop.lines)

    def lines_with_choices(self) -> list[Line]:
        """Leaves out the lines of loops that only count their steps. Cachegrind guesses the end of
        such a loop wrongly every time, but a real processor learns it."""
        counting = {line for loop in self.loops if loop.only_counts for line in loop.lines}
        choosing = {line for loop in self.loops if loop.branches > 1 for line in loop.lines}
        return sorted(self.mine.lines.keys() - (counting - choosing))

    def guesses_matter(self) -> bool:
        """Cachegrind's predictor is far simpler than a real one. So we believe it only if its wrong
        guesses would explain a fair part of the measured time, and not much more than all of it."""
        cycles = sum(map(self.mine.wrong_guesses, self.lines_with_choices())) * WRONG_GUESS_CYCLES
        return 0.25 * self.cpe < cycles <= MOST_EXPLAINED * self.cpe

    def busiest_loop(self) -> InnerLoop | None:
        """Returns the loop that runs the most instructions. A vectorised loop ties with the short
        loop that does its last few steps, as both have the same lines. The longer one then wins."""
        return max(self.loops, key=lambda x: (self.instructions_in(x), len(x.body)), default=None)


def inner_loop(body: Sequence[Instruction], is_own: set[Line]) -> InnerLoop:
    own = [line for i in body if (line := next((x for x in i.lines if x in is_own), None))]
    lines = {instruction.lines[0] for instruction in body if instruction.lines}
    own_line = max(own, key=own.count, default=None)
    return InnerLoop(lines, own_line, longest_jump(body) > 0, goes_in_order(body), body)


def own_callers(code: Sequence[Instruction], is_own: set[Line]) -> dict[Line, set[Line]]:
    """For each line of a library's header, returns the student's lines that lead to it, whether it
    was inlined or called. A function must come after its callers in `code`."""
    callers: dict[Line, set[Line]] = {}
    entered_from: dict[int, set[Line]] = {}
    here: set[Line] = set()
    for instruction in code:
        if own := next((line for line in instruction.lines if line in is_own), None):
            here = {own}
        else:
            here = entered_from.get(instruction.address, here)
        if instruction.target:
            entered_from.setdefault(instruction.target, set()).update(here)
        if instruction.lines and instruction.lines[0] not in is_own:
            callers.setdefault(instruction.lines[0], set()).update(here)
    return callers


def counts(evidence: Evidence) -> Iterator[str]:
    kinds = {
        tr("instructions"): Profile.instructions,
        tr("first-level cache misses"): Profile.first_misses,
    }
    if evidence.mine.last_misses() > evidence.once / 2:
        kinds[tr("last-level misses")] = Profile.last_misses
    if evidence.guesses_matter():
        kinds[tr("mispredicted branches")] = Profile.wrong_guesses
    for what, count in kinds.items():
        mine = f"{figure(count(evidence.mine))} {what}"
        if evidence.expert:
            yield tr(f"{mine} per element, to the expert's {figure(count(evidence.expert))}.")
        else:
            yield tr(f"{mine} per element.")


def wasted_fetches(evidence: Evidence) -> Iterator[str]:
    """Finds source lines that fetch the data several times.

    A line that walks along a long row can cause twice the least number of misses, once in its input
    and once in its output. So below three times, we blame a line only if its loop is also strided.
    """
    for line in sorted(evidence.mine.lines):
        misses = evidence.mine.first_misses(line)
        loops = [loop for loop in evidence.loops if line in loop.lines]
        if misses < (1.8 if any(loop.is_strided for loop in loops) else 3) * evidence.once:
            continue
        own_line = loops[0].own_line if loops else None
        # If the line lies inside an intrinsic's header, name the student's own line instead.
        place = own_line if own_line and line.file != own_line.file else line
        if loops and all(loop.is_in_order for loop in loops):
            yield tr(
                f"{place}: this line fetches the data {figure(misses / evidence.once)} times over. "
                "Make fewer passes over the data, and do more work in each."
            )
        elif loops and all(follows_data(loop.body) and not loop.is_strided for loop in loops):
            yield tr(
                f"{place}: this line misses the cache {figure(misses)} times per element, in a "
                "loop that takes its addresses from the data. Make fewer such reads, or make what "
                "they read smaller or closer together."
            )
        else:
            yield tr(
                f"{place}: this line misses the cache "
                f"{figure(misses)} times per element, as a walk down a column does: a miss fetches "
                f"{LINE_BYTES} bytes, and it moves on with some unused. Walk along rows, or work "
                "in blocks that stay in the cache."
            )


def extra_passes(evidence: Evidence, expert: Profile) -> Iterator[str]:
    def misses(loop: InnerLoop) -> float:
        return sum(evidence.mine.first_misses(line) for line in loop.lines)

    passes = {loop.own_line for loop in evidence.loops if misses(loop) >= 0.3 * evidence.once}
    if len(places := sorted(line for line in passes if line)) > 1:
        more = evidence.mine.first_misses() - expert.first_misses()
        where = tr(" and ").join(map(str, places))
        yield tr(
            f"The loops at {where} each fetch the data, which costs "
            f"{figure(more)} more misses per element. Do their work in one pass."
        )


def unpredictable_branch(evidence: Evidence, expert: Profile) -> Iterator[str]:
    mine = evidence.mine
    if evidence.guesses_matter() and mine.wrong_guesses() >= CLEARLY_MORE * expert.wrong_guesses():
        line = max(evidence.lines_with_choices(), key=mine.wrong_guesses)
        place = evidence.place_of(line)
        yield tr(
            f"{place}: a branch here is mispredicted {figure(mine.wrong_guesses(line))} times per "
            "element. If it tests the data, use the result as a number, or to choose between two "
            "values, so that the same instructions run either way."
        )


def fewer_instructions(evidence: Evidence) -> str:
    """Says how to run fewer instructions. Unrolling helps only a loop whose steps are short."""
    ways = [tr("Leave out work that is repeated, such as loading a value again.")]
    if (loop := evidence.busiest_loop()) and len(loop.body) <= SHORT_LOOP:
        ways.append(tr("Do more in each step, so that the loop counts and jumps less often."))
    return " ".join(ways + use_vectors(evidence))


def use_vectors(evidence: Evidence) -> list[str]:
    loop = evidence.busiest_loop()
    if not evidence.may_use_vectors or (loop and loop.has_vectors):
        return []
    return [tr("Vectors would do several elements with one instruction.")]


def limit_of_pipeline(evidence: Evidence) -> list[str]:
    """Says what llvm-mca found, if that accounts for the row's time. Otherwise the time goes on
    something that its model leaves out, such as cache misses or mispredicted branches."""
    loop, found = evidence.busiest_loop(), evidence.prediction
    if not loop or not found:
        return []
    predicted_cpe = evidence.instructions_in(loop) / found.instructions * found.cycles
    if not LEAST_EXPLAINED <= predicted_cpe / evidence.cpe <= MOST_EXPLAINED:
        return []
    step = tr(
        f"{loop.own_line or min(loop.lines)}: in llvm-mca's model of {found.model}, a step of the "
        f"loop here takes {figure(found.cycles)} cycles."
    )
    if found.limit is Limit.CHAIN:
        why = tr(
            "A chain of dependences bounds it: each step waits for a result of the step before, "
            f"and would otherwise take {figure(found.cycles_without_waiting)}. Split the work into "
            "several chains that do not wait for each other. Unrolling alone will not help."
        )
        return [f"{step} {why}"]
    if found.limit is Limit.UNIT:
        work = tr(found.busiest_work)
        why = tr(
            f"A busy unit bounds it: the one that does its {work} is full. Find a way with fewer "
            f"{work}. Unrolling alone will not help."
        )
        return [" ".join([step, why, *use_vectors(evidence)])]
    why = tr(f"The core needs that long just to start its {found.instructions:d} instructions.")
    return [f"{step} {why} {fewer_instructions(evidence)}"]


def pace(evidence: Evidence, expert: Profile) -> Iterator[str]:
    """Explains a slow row whose cache misses are few, or no more than the expert's."""
    instructions = evidence.mine.instructions()
    if instructions / evidence.cpe < WAITING_CORE:
        yield tr(
            f"It finishes only {figure(instructions / evidence.cpe)} instructions a cycle, and "
            "misses are not why. Look for a step that waits for the result of the one before, a "
            "division, or a branch that is hard to predict."
        )
    elif instructions >= max(BUSY_CORE * evidence.cpe, CLEARLY_MORE * expert.instructions()):
        why = tr("Its time goes on instructions, and not on misses.")
        yield f"{why} {fewer_instructions(evidence)}"


def causes(evidence: Evidence) -> list[str]:
    mine, expert = evidence.mine, evidence.expert
    # If all the data stays in the cache, a few stray misses can be many times the expert's without
    # costing anything.
    could_matter = mine.first_misses() * MISS_CYCLES >= 0.1 * evidence.cpe
    if not expert:
        return list(wasted_fetches(evidence) if could_matter else ()) or limit_of_pipeline(evidence)
    found = list(unpredictable_branch(evidence, expert))
    borrowed = mine.borrowed_instructions() - expert.borrowed_instructions()
    if borrowed > 0.1 * mine.instructions():
        found.append(
            tr(
                f"Library functions, such as memcpy, run {figure(borrowed)} more instructions per "
                "element."
            )
        )
    if could_matter and mine.first_misses() >= CLEARLY_MORE * expert.first_misses():
        found += list(wasted_fetches(evidence)) or list(extra_passes(evidence, expert))
        return found or limit_of_pipeline(evidence)
    if evidence.slowness >= WORTH_MORE_WORK:
        found += limit_of_pipeline(evidence)
    return found or (list(pace(evidence, expert)) if evidence.slowness >= CLEARLY_MORE else [])


def without_a_cause(evidence: Evidence) -> list[str]:
    """Gives general advice where no count stands out but there are still points to gain."""
    if not evidence.expert or evidence.slowness < WORTH_MORE_WORK:
        return []
    times = evidence.mine.instructions() / evidence.expert.instructions()
    if times < CLEARLY_MORE:
        return [tr("These counts show no one cause. make asm shows what the compiler made of it.")]
    why = tr(
        f"These counts show no one cause, but it runs {figure(times)} times the expert's "
        "instructions."
    )
    return [f"{why} {fewer_instructions(evidence)}"]
