"""Builds the lab on this machine, and then compiles and judges hand-ins with that build."""

import json
import os
import platform
import re
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from handin.common import disk, scratch
from handin.common.build_folder import build_in
from handin.common.commands import Fault, make, run
from handin.common.errors import CannotGoOn
from handin.course.language import later
from handin.course.policy import Json, Policy
from handin.intake.sources import Sources
from handin.measure.copied_code import CopyFinder
from handin.measure.teams import Teams
from handin.results.result import Result

# The libraries' tables are left out, since no grade depends on them and they are slow to build.
TABLES = "student baseline rungs expert floor"
WITHOUT_CUDA = later("\nThe CUDA file was therefore left out.\n")
WARM_UP_RUNS, WARM_UP_SECONDS = 3, 2
LONGEST_WARM_UP = 30  # After this many seconds no further run begins, as with a slow expert.
MOST_TABLE_CHARACTERS = 200_000


@dataclass(frozen=True)
class Site:
    """How to grade on this machine. None of these settings is part of the course's policy."""

    build: Path | None = None
    unconfined: bool = False
    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    locks: Path | None = None
    slow_calls: Path | None = None  # where the driver keeps slow yardsticks' times for the class
    checks_expert_first: bool = True  # otherwise only when it alone calls a hand-in wrong
    most_build_jobs: int | None = None
    cores: int | None = None  # for rows with threads, if the course does not say how many


@contextmanager
def built(policy: Policy, site: Site) -> Iterator["Lab"]:
    """Builds the lab, and keeps the build for as long as the `with` block lasts."""
    with ExitStack() as stack:
        # Even a compiler on another core changes a CUDA score, so the gradings on one node take
        # turns.
        if policy.uses_gpu() and site.locks:
            stack.enter_context(disk.locked(site.locks / f"node@{platform.node()}"))
        folder = stack.enter_context(scratch.folder())
        yield Lab(policy, site, folder, stack.enter_context(build_in(site.build or folder)))


def require_libraries(build: Path) -> None:
    """A student can do without a solution whose library is missing, but grades would change."""
    for note in sorted(build.glob("workers/*.about")):
        if lack := re.search(r"(?m)^unbuilt: (.* needs a library .*)", note.read_text("utf-8")):
            raise CannotGoOn(f"{lack[1]}; install it where the hand-ins are graded")


class Lab:
    """A build of the lab, ready to measure hand-ins once `warm_up` has run."""

    def __init__(self, policy: Policy, site: Site, scratch: Path, build: Path) -> None:
        self.policy, self.site, self.scratch, self.build = policy, site, scratch, build
        here = {"BUILD": self.build, "READABLE": " ".join(map(str, site.readable))}
        # We use the lab's own starters, because the working copies at the top may have been edited.
        starters = (policy.lab.folder / name for name in policy.lab.starters)
        here |= {"LAB": policy.lab.place, **dict(zip(("SRC", "CUDA_SRC"), starters, strict=False))}
        variables = {**policy.make_variables(), **policy.compilers(), "TABLES": TABLES, **here}
        make("kit", variables, site.most_build_jobs)
        require_libraries(self.build)
        self.copy_finder = CopyFinder(policy, self.build, variables)
        described = json.loads(run(self.build / "driver", "--describe"))
        self.no_cuda: str = described["build"]["no_cuda"]  # why CUDA cannot run, or "" if it can
        self.fast_cores = set(map(int, run(self.build / "driver", "--cores").split()))
        self.teams: Teams | None = None
        if policy.uses_threads():
            self.teams = Teams.here(self.build / "driver", policy.cores or site.cores)
        self.layers: Json = json.loads(run(self.build / "driver", "--layers"))
        if self.layers["missing"] and not site.unconfined:
            raise CannotGoOn(f"{self.layers['note']}\nTo grade all the same, add --unconfined.")
        self._expert_is_checked = False
        self.example: Json = {}  # the starter's report from `warm_up`
        for secret in ("staged", "tables"):
            (self.build / secret).chmod(0o700)

    def check_expert(self, cores: list[int]) -> None:
        """Raises Fault unless the expert is fit to give the right answers at full size. That may
        take as long as the lab's reference does, but the driver remembers a long check."""
        if not self._expert_is_checked:
            run(self.build / "driver", "--check-expert", *self._run_options(cores))
            self._expert_is_checked = True

    def warm_up(self, cores: list[int], runs: int = WARM_UP_RUNS) -> None:
        """Grades the starter, to show that grading works here. The judge also learns this machine's
        usual speed from it, which it needs in order to tell when a student's run is noisy."""
        seconds = min(self.policy.seconds, WARM_UP_SECONDS)
        # Only a run on the GPU tells which GPU it is.
        on_gpu = self.policy.uses_gpu() and not self.no_cuda
        lab = self.policy.lab
        mains = lab.starters if on_gpu else lab.starters[:1]
        needed = [name for name in self.policy.shares() if on_gpu or not lab.is_on_gpu(name)]
        try:
            if self.site.checks_expert_first:
                self.check_expert(cores)
            with self._work_folder() as work:
                Sources(lab.folder, "", mains).copy_to(work / "sources")
                compiled = self._compile(work, cores, *mains)
                if compiled["status"] != "ok":
                    raise Fault(compiled["messages"])
                last_start = time.monotonic() + LONGEST_WARM_UP
                for _ in range(runs):
                    table, self.example = self._judge(
                        work, cores, 0, seconds, on_gpu, "--stop-slow"
                    )
                    for name in needed:
                        # Other programs can take an expert's cores, which is no fault of the lab.
                        is_excused = lab.score_kinds[name].threads and self.example["disturbed"]
                        score = self.example["scores"][name]
                        if score["cpe"] is None and not is_excused:
                            raise Fault(f"{table}\nIt gets no {name} score: {score['note']}")
                    if time.monotonic() > last_start:
                        break
        except Fault as fault:
            raise CannotGoOn(
                f"even the starter in {lab.folder} cannot be graded here:\n{fault}"
            ) from None

    def measure(
        self, student: str, sources: Sources, cores: list[int], seed: int | None, seconds: float
    ) -> Result:
        """Compiles and times one hand-in. A failure of the harness is returned as a result too.

        The driver starts on the first of `cores`, and may use any of them that no other run has.
        """
        seed = next(k for k in (seed, self.policy.seed, secrets.randbits(32)) if k is not None)
        result = Result(
            id=student,
            sources_sha256=sources.sha256,
            files=list(sources.files),
            policy=self.policy,
            time=datetime.now().astimezone().isoformat(timespec="seconds"),
            host=platform.node(),
            no_cuda=self.no_cuda,
            outcome="compile_error",
            messages="",
            table="",
            report=self._empty_report(seed, 0, "it does not compile"),
            dropped_rungs=self.policy.dropped_rungs(),
            others=[],
        )
        try:
            with self._work_folder() as work:
                if not sources.are_intact():
                    raise Fault(f"the files in {sources.folder} have changed; grade their download")
                sources.copy_to(work / "sources")
                compiled = self._compile(work, cores, *sources.mains)
                result = replace(result, messages=compiled["messages"])
                # A broken or stray CUDA file must not cost the student the points of the CPU rows.
                if compiled["status"] != "ok" and len(sources.mains) > 1:
                    if not self.no_cuda:
                        compiled = self._compile(work, cores, *sources.mains, skip_cuda=True)
                    if compiled["status"] != "ok":
                        compiled = self._compile(work, cores, sources.mains[0])
                    if compiled["status"] == "ok":
                        result = replace(result, messages=result.messages + WITHOUT_CUDA)
                if compiled["status"] != "ok":
                    return result
                copied_code = self.copy_finder.find(work / "job", cores)
                table, report = self._judge(work, cores, seed, seconds, compiled["cuda"])
                report["copied_code"] = copied_code
                return replace(result, outcome="ran", table=table, report=report)
        except (Fault, OSError, json.JSONDecodeError) as fault:
            report = self._empty_report(seed, None, "the harness failed")
            return replace(result, outcome="harness_fault", messages=str(fault), report=report)

    @contextmanager
    def _work_folder(self) -> Iterator[Path]:
        """A temporary folder for one hand-in's sources, its build and its report."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as work:
            # Without Landlock the job runs as another user, who must be able to enter this folder.
            if os.geteuid() == 0 and "landlock" in self.layers["missing"]:
                self.scratch.chmod(0o711)
                Path(work).chmod(0o711)
            yield Path(work)

    def _empty_report(self, seed: int, points: float | None, note: str) -> Json:
        """A report with no rows, for a hand-in that did not run. Every score gets `points`."""

        def score(name: str, points: float | None) -> Json:
            figures = dict.fromkeys(("points", "points_low", "points_high"), points)
            model = self.example["scores"][name]
            return dict.fromkeys(model) | figures | {"max": model["max"], "note": note, "parts": []}

        scores = {
            name: score(name, None if self.no_cuda and self.policy.lab.is_on_gpu(name) else points)
            for name in self.example["scores"]
        }
        settings = {"seed": seed, "seconds": self.policy.seconds, "noisy": False}
        settings["disturbed"] = False
        return self.example | settings | {"entries": [], "scores": scores}

    def _run_options(self, cores: list[int]) -> list[object]:
        """The check of the expert gets these too, so it has the course's limits, and the memo that
        it leaves holds for the hand-ins' runs."""
        return [
            *self.policy.driver_options(),
            *("--start-core", cores[0]),
            *(("--use-cores", self.teams.size) if self.teams else ()),
            *(("--slow-calls", self.site.slow_calls) if self.site.slow_calls else ()),
        ]

    def _confinement(self) -> list[object]:
        mode = "available" if self.site.unconfined else "strict"
        # The lab's folder is always hidden, but its secrets may be a link to a system folder.
        hidden = (*self.site.hidden, *self.policy.lab.secret_folders())
        return ["--confine", mode, *(f"--hide={path}" for path in hidden)]

    def _compile(self, work: Path, cores: list[int], *mains: str, skip_cuda: bool = False) -> Json:
        limits = self.policy.limits
        output = run(
            *(self.build / "compile", "--out", work / "job", *self._confinement()),
            *("--encoding", self.policy.encoding, "--seconds", limits.compile_seconds),
            *(["--skip-cuda"] if skip_cuda else []),
            *("--memory", limits.compile_mib, "--", work / "sources", *mains),
            codes=(0, 1),
            cores=cores,
        )
        compiled: Json = json.loads(output)
        return compiled

    def _judge(
        self, work: Path, cores: list[int], seed: int, seconds: float, on_gpu: bool, *options: str
    ) -> tuple[str, Json]:
        """Runs the driver on a compiled hand-in. Returns the table that it prints, and its JSON."""
        total = self.policy.limits.run_seconds
        gpu = (self.site.locks or self.scratch) / f"gpu@{platform.node()}"
        with disk.locked(gpu) if on_gpu and not self.no_cuda else nullcontext():
            table = run(
                *(self.build / "driver", "--handin", work / "job", *self._confinement()),
                *("--only", "student", "--seconds", seconds, "--seed", seed),
                *("--json", work / "report.json", "--history", self.scratch / "floor-history.txt"),
                *(("--total", total) if total else ()),
                *self._run_options(cores),
                *options,
                codes=(0, 1),
                cores=cores,
            )
        # The table suggests commands to the student, so our paths become those of their own copy.
        for build in (self.build, self.build.resolve()):
            table = table.replace(str(build / "driver"), "./driver")
        table = table.replace(str(work / "job/workers"), "build/workers")
        return table[:MOST_TABLE_CHARACTERS], json.loads((work / "report.json").read_bytes())
