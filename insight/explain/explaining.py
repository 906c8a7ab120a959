"""`make explain`: why each of the student's rows takes the time that it does."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from insight.common.language import later, padded, tr
from insight.common.tools import PROGRESS, Unavailable, figure, need, say
from insight.explain import advice, cachegrind, kernels, pipeline, threads, timeline
from insight.explain.flow import inner_loops
from insight.explain.loops import NOT, TRY_O3, Loop, as_compiled, find_loops
from insight.explain.program import Instruction, Line, Program, choosing, own_files
from insight.results.lab import Lab
from insight.results.runs import Entry, Run, by_row, drive, mean_of

WORTH_A_HINT = 0.15  # of a CUDA call's time
HINTS = {
    timeline.ALLOCATION: later(
        "allocate once, keep the pointers in static variables, and never free."
    ),
    timeline.COPIES: later("pin the input once, and copy no more than you must."),
    timeline.KERNELS: later(
        "use many more threads than N, with neighbours reading neighbouring cells."
    ),
}


def listed(lines: Sequence[Line]) -> str:
    """Formats lines as in "a.cu:3, 5", naming each file only once."""
    return ", ".join(
        str(line.number) if before and before.file == line.file else str(line)
        for before, line in zip([None, *lines], lines, strict=False)
    )


def places(division: timeline.Division, part: str) -> str:
    # Kernels are shown by their launches, each of which points to its kernel's first line.
    if part == timeline.KERNELS:
        launches = division.culprits[timeline.LAUNCHES]
        return "; ".join(tr(f"at {listed(lines)}") for _, lines in launches)
    return "; ".join(
        f"{call} " + tr(f"at {listed(lines)}") for call, lines in division.culprits[part]
    )


def verdict_on(loop: Loop, may_try_pragma: bool) -> str:
    if not loop.verdict.startswith(NOT):
        return tr(f"{loop.line}: this loop {loop.verdict}.")
    reason = tr(loop.verdict.removeprefix(NOT).removesuffix(TRY_O3))
    remedy = tr(TRY_O3) if may_try_pragma and loop.verdict.endswith(TRY_O3) else ""
    return tr(f"{loop.line}: this loop is not vectorised: {reason + remedy}.")


def prediction_for(loop: advice.InnerLoop | None) -> pipeline.Prediction | None:
    try:
        return pipeline.predict(loop.body, pipeline.model_of_this_processor()) if loop else None
    except Unavailable as why:
        say_what_is_missing(later("chains and busy units"), why)
        return None


def say_what_is_missing(topic: str, why: Unavailable) -> None:
    say(tr(f"Nothing on {tr(topic)}: {tr(str(why))}."), 2)


class Explainer:
    def __init__(
        self,
        build: Path,
        compiler: Sequence[str],
        run: Run,
        forbid: str,
        options: Sequence[str] = (),
    ) -> None:
        self.options = options  # those of the driver that the user gave
        self.build, self.compiler, self.run = build, compiler, run
        self.forbidden = forbid.split()
        self.lab = Lab.built_in(build)
        self.program = Program(build)
        self.files = own_files(build)
        self.experts: dict[Entry, cachegrind.Profile] = {}

    @cached_property
    def loops(self) -> list[Loop]:
        if (self.build / "staged/student.kind").read_text().strip() == "cuda":
            raise Unavailable("nvcc compiles this file, and gives no report on its loops")
        return find_loops(self.compiler, self.build / "staged/student.c")

    def code_of(self, program: Program, entry: Entry) -> list[Instruction]:
        return program.code_of(program.function_of(entry))

    def explain_loops(self, entry: Entry) -> None:
        if "simd" in self.forbidden:
            return
        loops = as_compiled(self.loops, self.code_of(self.program, entry))
        own = [loop for loop in loops if loop.line.file in self.files]
        for loop in own:
            say(verdict_on(loop, may_try_pragma="pragmas" not in self.forbidden), 2)
        if not own:
            say(tr("The compiler reports on no loop of it."), 2)

    def expert_profile(self, entry: Entry, counted: Entry) -> cachegrind.Profile | None:
        """Counts the expert for `entry`, at the size at which that is counted."""
        if not (expert := self.run.expert_for(entry)) or not (timing := expert.timing):
            return None
        expert = cachegrind.at_size(expert, counted.n, counted.elements)
        if expert not in self.experts:
            program = Program(self.build / "cachegrind", "expert")
            self.experts[expert] = cachegrind.measure(program, expert)
        if self.experts[expert].is_only_a_wrapper(timing.cpe):
            say(tr("The expert's work is done in a library, so it has no counts to compare."), 2)
            return None
        return self.experts[expert]

    def choose_size_to_count(self, entry: Entry) -> Entry:
        counted = cachegrind.at_a_bearable_size(entry, self.lab)
        if counted.n != entry.n:
            text = tr(
                f"A call is too long to simulate, so these counts are at N = {counted.n:d}, where "
                "it may miss the caches less."
            )
            say(text, 2)
        if cachegrind.is_long(counted):
            wait = tr("Cachegrind is counting, which takes about 100 times as long as a call")
            print(PROGRESS + wait, file=sys.stderr, flush=True)
        return counted

    def explain_memory(self, entry: Entry) -> None:
        need("valgrind")
        program = Program(self.build / "cachegrind")
        code = self.code_of(program, entry)
        own = {
            line for instruction in code for line in instruction.lines if line.file in self.files
        }
        counted = self.choose_size_to_count(entry)
        work = self.lab.work_at(counted.n, only_timed=False)[entry.title]
        evidence = advice.Evidence(
            cachegrind.measure(program, counted),
            self.expert_profile(entry, counted),
            [advice.inner_loop(body, own) for body in inner_loops(code)],
            work.bytes / advice.LINE_BYTES / counted.elements,
            entry.timing.cpe if entry.timing else 0,
            self.slowness(entry),
            may_use_vectors="simd" not in self.forbidden,
            callers=advice.own_callers(code, own),
        )
        for sentence in advice.counts(evidence):
            say(sentence, 2)
        evidence = replace(evidence, prediction=prediction_for(evidence.busiest_loop()))
        for sentence in advice.causes(evidence) or advice.without_a_cause(evidence):
            say(sentence, 2)

    def timed_again(self, entry: Entry, *options: str) -> Run:
        case = ["--case", entry.case] if entry.case else []
        row = ["--row", str(entry.row.index), "--only", entry.row.problem, *case]
        settings = ["--seconds", "1", "--unscored", *self.options, *row, *options]
        return Run.from_json(drive(self.build / "driver", *settings))

    def explain_threads(self, entry: Entry) -> None:
        """Says how well the row uses its cores, and then explains its code as run on one core."""
        alone = self.timed_again(entry, "--use-cores", "1")
        asleep = self.timed_again(entry, "--use-cores", str(entry.cores), "--passive-waits")
        mine, expert = (
            threads.use_of_cores(each, alone.again(each), asleep.again(each)) if each else None
            for each in (entry, self.run.expert_for(entry))
        )
        if not mine or not (on_one_core := alone.again(entry)):
            say(tr("It failed when it was timed again; make sanitize looks for a data race."), 2)
            return
        for sentence in (threads.counts(mine, expert), *threads.causes(mine, expert, asleep.noisy)):
            say(sentence, 2)
        say(tr("On one core:"), 2)
        Explainer(self.build, self.compiler, alone, " ".join(self.forbidden)).explain_code(
            on_one_core
        )

    def explain_cuda(self, entry: Entry) -> None:
        tracer = self.build / "insight/trace.so"
        sized = self.program.worker.with_name(f"student@{entry.n}")
        worker = sized if sized.exists() else self.program.worker
        division = timeline.measure(worker, choosing(entry), tracer, self.files)
        total = sum(division.parts.values())
        say(
            tr(f"Under CUPTI, which slows each CUDA call a little, it takes {figure(total)} us:"), 2
        )
        ranked = sorted(division.parts.items(), key=lambda part: -part[1])
        for part, time in ranked:
            where = places(division, part)
            if time >= 0.01 * total or part in HINTS:
                say(f"{time / total:4.0%} {time:8.1f} us  {padded(tr(part), 10)}  {where}", 2)
        if entry.row.problem in self.lab.on_device and division.gpu:
            local, share = kernels.local_bytes(worker), self.share_of_floor(entry)
            for paragraph in kernels.describe(division.kernels, division.gpu, local, share):
                say(paragraph, 2)
            ranked.remove((timeline.KERNELS, division.parts[timeline.KERNELS]))
        for part, time in ranked:
            if part in HINTS and time >= WORTH_A_HINT * total and self.slowness(entry) > 1.5:
                say(tr(f"For the {tr(part)}: {HINTS[part]}"), 2)

    def share_of_floor(self, entry: Entry) -> float | None:
        alike = (e for e in self.run.of("floor") if e.job == entry.job)
        floor = next((each.timing for each in alike if each.timing), None)
        return floor.cpe / entry.timing.cpe if floor and entry.timing else None

    def slowness(self, entry: Entry) -> float:
        """Returns the row's CPE divided by the expert's, or 0 if there is no expert."""
        expert = self.run.expert_for(entry)
        return (
            entry.timing.cpe / expert.timing.cpe if entry.timing and expert and expert.timing else 0
        )

    def size_to_study(self, sizes: Sequence[Entry]) -> Entry:
        """Chooses the case and size in which the row has most to gain. If N is fixed at compile
        time, the builds for Valgrind have only the first size, so that one is used."""
        built = [entry for entry in sizes if entry.n == sizes[0].n or not self.lab.n_is_compiled]
        return max(built, key=self.slowness)

    def explain(self, sizes: Sequence[Entry]) -> None:
        entry = self.size_to_study(sizes) if mean_of(sizes).timing else mean_of(sizes)
        row = entry.row
        where = tr(f"{row.race} at N = {entry.n:d}") if len(sizes) > 1 else row.race
        if entry.case and entry.timing:
            where = tr(f"{row.race} in the case {entry.case} at N = {entry.n:d}")
        title = tr(f"Row {row.index:d}, {row.description} ({where})")
        if not entry.timing:
            say(tr(f"{title}: {tr(entry.verdict)}; make test says why."))
            return
        slowness = self.slowness(entry)
        against = tr(f", {figure(slowness)} times the expert's") if slowness else ""
        say(f"{title}: CPE {figure(entry.timing.cpe)}{against}")
        (self.explain_threads if entry.cores > 1 else self.explain_code)(entry)

    def explain_code(self, entry: Entry) -> None:
        on_cpu = {
            later("its loops"): self.explain_loops,
            later("its cache misses"): self.explain_memory,
        }
        steps = (
            on_cpu
            if entry.row.device == "cpu"
            else {later("its time on the GPU"): self.explain_cuda}
        )
        for topic, step in steps.items():
            try:
                step(entry)
            except Unavailable as why:
                say_what_is_missing(topic, why)


def explain(build: Path, compiler: Sequence[str], forbid: str, options: Sequence[str]) -> None:
    briefly = ("--only", "student", "--seconds", "1", "--unscored")
    run = Run.from_json(drive(build / "driver", *briefly, *options))
    if not run.of("student"):
        raise Unavailable("those options choose none of your rows")
    explainer = Explainer(build, compiler, run, forbid, options)
    for number, sizes in enumerate(by_row(run.of("student"))):
        if number:
            say()
        explainer.explain(sizes)
    if run.noisy:
        say()
        say(
            tr(
                "Noisy: the machine was too busy, so the CPEs and the advice on what takes the "
                "time may be off. The counts and the compiler's reasons hold. Run it again."
            )
        )
