"""`check-lab`: tests whether a lab is fit to hand out, and whether its grades can be trusted."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from handin.author import handout, lab_findings
from handin.author.lab_findings import Finding
from handin.common import console
from handin.common.commands import Fault, make, run
from handin.common.errors import CannotGoOn
from handin.course.description import Description, cases_of
from handin.course.policy import Json, Policy
from handin.intake.download import HEADER_SUFFIXES
from handin.measure import jobs
from handin.measure.built_lab import TABLES, Lab, Site, built
from handin.measure.teams import TooFewCores

TRIES = 3
JUST_CHECK = ("--only", "student", "--seconds", 0.01)
# The starter is also the student's table here. It runs in full as the baseline, so once is enough.
IN_FULL = ("--full-yardsticks", "--stop-slow")
FAILED = ("wrong", "crashed", "timeout")
BRIEF_SECONDS, REFERENCE_SECONDS = 0.05, 1.0
REFERENCES_AS_ROWS = (
    "C_FILE=harness/worker/check_lab/reference_rows.c LAB_TABLE= LAB_EXPORTS=list_own_rows"
)
CODE = (".c", ".cpp", ".cc", ".cu")


def check(policy: Policy, keep_in: Path | None, readable: tuple[Path, ...] = ()) -> int:
    """Returns 1 if the lab is not fit."""
    policy = replace(policy, fixed={}, correct_points=0, curve="ladder", hide_rungs=False)
    found = []
    for finding in _findings(policy, Site(keep_in, unconfined=True, readable=readable)):
        console.warn(f"{'Failed' if finding.is_failure else 'Warning'}: {finding}")
        found.append(finding.is_failure)
    verdict = "is not fit to hand out" if any(found) else "is fit to hand out"
    console.say(
        f"{policy.lab.name} {verdict}: {sum(found)} failure(s), {found.count(False)} warning(s)"
    )
    return int(any(found))


def _findings(policy: Policy, site: Site) -> Iterator[Finding]:
    yield from _ignored_files(policy.lab)
    yield from _openmp_without_threads(policy.lab)
    console.say("Building the lab")
    # The confined grading only has to show that it works, so it samples very briefly.
    briefly = replace(policy, seconds=BRIEF_SECONDS)
    try:
        with built(briefly, site) as grader:
            yield from Checker(policy, grader.build).findings(grader)
    except (Fault, CannotGoOn) as fault:
        yield Finding(str(fault), is_failure=True)


@dataclass(frozen=True)
class Checker:
    """Runs the checks, all in one build of the lab."""

    policy: Policy
    build: Path

    @property
    def lab(self) -> Description:
        return self.policy.lab

    def findings(self, grader: Lab) -> Iterator[Finding]:
        console.say("Checking and timing the starter, the rungs and the expert")
        yield from _slopes_without_sizes(self._described())
        grader.check_expert(jobs.physical_cores(grader.fast_cores))
        report = self._drive(*IN_FULL, "--seconds", self.policy.seconds)
        yield from _mistakes(self.lab.starter, report)
        for ladder in lab_findings.ladders(report):
            console.say(f"  {ladder}")
        yield from self._speeds(report)
        has_gpu = bool(report["machine"]["gpu"])
        if not has_gpu and (skipped := list(filter(self.lab.is_on_gpu, self.lab.score_kinds))):
            console.say(f"Skipped, as no GPU is in use: {', '.join(skipped)}, and .cu solutions")
        console.say("Trying answers that take no work")
        tried = json.loads(run(self.build / "driver", "--lazy-answers"))
        yield from lab_findings.of_lazy_answers(tried)
        yield from self._starter_as_graded(grader)
        # Each of these builds another file in the starter's place.
        if any(problem["has_reference"] for problem in tried):
            yield from self._pasted_references()
        yield from self._solutions_at_other_sizes(has_gpu)
        yield from self._wrong_solutions(has_gpu)
        yield from self._handout(has_gpu)

    def _make(self, *files: Path, **more: str) -> None:
        """Builds the lab with these files as the student's."""
        settings = {"LAB": self.lab.place, **self.policy.compilers(), "TABLES": TABLES}
        sources = dict(zip(("SRC", "CUDA_SRC"), files, strict=False))
        make(
            "all",
            {**self.policy.make_variables(), **settings, **sources, **more, "BUILD": self.build},
        )

    def _drive(self, *options: object) -> Json:
        """Runs the driver and returns its report. If a yardstick gives a wrong answer, the driver
        stops, and the Fault names its file."""
        command = (self.build / "driver", *self.policy.driver_options(), *options, "--json", "-")
        report: Json = json.loads(run(*command, codes=(0, 1)))
        return report

    def _speeds(self, first: Json) -> list[Finding]:
        """Judges the speeds. Noise can hide a finding or make one up. So unless the first run is
        quiet and finds nothing, we run again and keep the findings that most runs agree on."""
        seen = Counter(lab_findings.of_speeds(first, self.policy))
        if not seen and not first["noisy"]:
            return []
        for _ in range(TRIES - 1):
            seen.update(
                lab_findings.of_speeds(
                    self._drive(*IN_FULL, "--seconds", self.policy.seconds), self.policy
                )
            )
        return [finding for finding, count in seen.items() if 2 * count > TRIES]

    def _starter_as_graded(self, grader: Lab) -> Iterator[Finding]:
        """The starter has just run unconfined, so a failure here must come from the confinement."""
        console.say("Grading the starter as `grade` will, confined")
        if grader.layers["missing"]:
            yield Finding(f"it may fail where it is fully confined. {grader.layers['note']}")
        try:
            grader.warm_up(jobs.share_cores(grader, 1)[0], runs=1)
        except TooFewCores as lack:
            yield Finding(str(lack), is_failure=True)
        except CannotGoOn as fault:
            remedy = (
                "A confined compiler or row cannot read your files. Include headers by their paths"
                " from the lab's folder, and give rows their data through DATA"
            )
            yield Finding(f"{str(fault).rstrip()}\n{remedy}", is_failure=True)

    def _pasted_references(self) -> Iterator[Finding]:
        """Checks that handing in the references earns nothing. Students can copy them from
        problems.c, which a handout has as source."""
        console.say("Timing the references as if a student had pasted them")
        try:
            self._make(TABLE_student=REFERENCES_AS_ROWS)
        except CannotGoOn:
            yield Finding("problems.c does not build as a hand-in, so its references are not timed")
            return
        seconds = min(self.policy.seconds, REFERENCE_SECONDS)
        yield from lab_findings.of_references(
            self._drive("--only", "student", "--seconds", seconds)
        )

    def _solutions_at_other_sizes(self, has_gpu: bool) -> Iterator[Finding]:
        """Checks the solutions in the cases and sizes that are not timed. The driver tries only the
        student's table there, so each solution is built as the student's."""
        problems = self._described()["problems"].values()
        if not any(case["checked_sizes"] for problem in problems for case in cases_of(problem)):
            return
        console.say("Checking the solutions in the cases and sizes that are not timed")
        for stem in ("expert", *(f"rungs/{stem}" for stem in _rung_stems(self.lab))):
            files = _files_of(self.lab.folder / "solutions" / stem)
            if not files or (files[0].suffix == ".cu" and not has_gpu):
                continue
            name = str(files[0].relative_to(self.lab.folder))
            libraries = " ".join([*_libraries_of(files, has_gpu), self.policy.ldlibs]).strip()
            try:
                self._make(*files, FORBID="", FORBID_NAMES="", LDLIBS=libraries)
            except CannotGoOn:
                yield Finding(
                    f"{name} does not build as a hand-in, so it is checked only where timed"
                )
            else:
                yield from _mistakes(name, self._drive(*JUST_CHECK, "--stop-slow", "--unscored"))

    def _described(self) -> Json:
        described: Json = json.loads(run(self.build / "driver", "--describe"))
        return described

    def _wrong_solutions(self, has_gpu: bool) -> Iterator[Finding]:
        """Checks that each file in solutions/wrong is caught."""
        paths = (self.lab.folder / "solutions/wrong").glob("*.*")
        for stem in sorted({path.with_suffix("") for path in paths if path.suffix in CODE}):
            files = _files_of(stem)
            name = files[0].relative_to(self.lab.folder)
            if files[0].suffix == ".cu" and not has_gpu:
                continue
            try:
                self._make(*files)
            except CannotGoOn as error:
                yield Finding(f"{name} must compile to show anything, but {error}", is_failure=True)
                continue
            rows = _own_rows(self._drive(*JUST_CHECK, "--unscored"))
            if caught := next((row for row in rows if row["status"] in FAILED), None):
                console.say(f"Caught {name}: {caught['verdict']}")
            elif not has_gpu and len(files) > 1:
                console.say(f"Skipped {name}, whose mistake may be in its CUDA")
            else:
                yield Finding(f"{name} is not caught: none of its rows fails", is_failure=True)

    def _handout(self, has_gpu: bool) -> Iterator[Finding]:
        console.say("Making the handout, and building it as a student does")
        policy = replace(self.policy, cuda=has_gpu)
        with tempfile.TemporaryDirectory() as scratch:
            (top := Path(scratch)).joinpath("README.md").write_bytes(handout.assignment(policy))
            handout.lay_out(top, policy, for_both_architectures=False)
            yield from _leaks(self.lab, top)
            make("all", {**policy.compilers(), "TABLES": TABLES, "HARNESS_CFLAGS": "-O0"}, root=top)
            report = json.loads(
                run(top / "build/driver", *JUST_CHECK, "--stop-slow", "--json", "-", codes=(0, 1))
            )
        yield from _mistakes("the handout's starter", report)
        for name, score in report["scores"].items():
            if not score["parts"] and (has_gpu or not self.lab.is_on_gpu(name)):
                yield Finding(
                    f"the handout gives no {name} score: {score['note']}", is_failure=True
                )


def _own_rows(report: Json) -> list[Json]:
    return [row for row in report["entries"] if row["source"] == "student"]


def _mistakes(name: str, report: Json) -> Iterator[Finding]:
    """Gives one finding for each row that fails, in the first case and size where it does."""
    failed: dict[tuple[str, int], Json] = {}
    for row in (row for row in _own_rows(report) if row["status"] in FAILED):
        failed.setdefault((row["problem"], row["index"]), row)
    for row in failed.values():
        # If it failed where it is only checked, the detail names that case.
        is_timed_case = "failed_in" not in row
        problem = lab_findings.title(row["problem"], row) if is_timed_case else row["problem"]
        text = f"{name}, row {row['index']} ({problem}): {row['verdict']}: {row['detail']}"
        yield Finding(text, is_failure=True)


def _slopes_without_sizes(described: Json) -> Iterator[Finding]:
    """Finds problems with a `.slope` but only one size. The driver itself allows that, because a
    student may choose to time one size."""
    for name, problem in described["problems"].items():
        if problem["slope"] and any(len(case["sizes"]) == 1 for case in cases_of(problem)):
            text = f"{name}: its .slope needs two or more sizes; give it .sizes, or drop .slope"
            yield Finding(text, is_failure=True)


def _files_of(stem: Path) -> list[Path]:
    """A solution's main file and its CUDA file, leaving out either if it does not exist."""
    return [path for suffix in CODE if (path := Path(f"{stem}{suffix}")).is_file()]


def _libraries_of(files: list[Path], has_gpu: bool) -> list[str]:
    """A solution's SOLUTION_LIBS, which it still needs when it stands in for a student's file."""
    built_files = (path for path in files if has_gpu or path.suffix != ".cu")
    text = "".join(path.read_text("utf-8", "replace") for path in built_files)
    return handout.SOLUTION_LIBS.findall(text)


def _rung_stems(lab: Description) -> list[str]:
    return [r.number if r.name == r.number else f"{r.number}-{r.name}" for r in lab.rungs]


def _openmp_without_threads(lab: Description) -> Iterator[Finding]:
    """Without .threads the compiler ignores OpenMP's pragmas, and says nothing."""
    solutions = sorted(path for path in (lab.folder / "solutions").rglob("*") if path.is_file())
    for path in () if lab.has_threads else solutions:
        if re.search(rb"(?m)^\s*#\s*pragma\s+omp\s+parallel\b", path.read_bytes()):
            yield Finding(
                f"{path.relative_to(lab.folder)} uses OpenMP, but runs on one core. Give its"
                " problem .threads = true"
            )


def _ignored_files(lab: Description) -> Iterator[Finding]:
    for number, count in Counter(rung.number for rung in lab.rungs).items():
        if count > 1:
            yield Finding(f"solutions/rungs has {count} rungs numbered {number}", is_failure=True)
    for path in sorted((lab.folder / "solutions/rungs").glob("[!.]*")):
        if path.suffix not in HEADER_SUFFIXES and (
            path.suffix not in CODE or path.stem not in _rung_stems(lab)
        ):
            yield Finding(
                f"solutions/rungs/{path.name} is ignored; a rung is named like 2-blocked.c"
            )


def _leaks(lab: Description, top: Path) -> Iterator[Finding]:
    """Finds a solution's source in any file of the handout, even with other spacing."""
    paths = (path for path in top.rglob("*") if path.is_file() and path.suffix != ".npy")
    handed_out = {path: b"".join(path.read_bytes().split()) for path in paths}
    for solution in sorted(p for p in lab.folder.glob("solutions/**/*") if p.suffix in CODE):
        text = b"".join(solution.read_bytes().split())
        for path in (path for path, held in handed_out.items() if text and text in held):
            where = f"{path.relative_to(top)} holds {solution.relative_to(lab.folder)}"
            yield Finding(f"the handout's {where}", is_failure=True)
