"""Runs the driver, and reads the parts of its JSON that these tools use
(docs/reference/formats.md)."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from insight.common.language import later, tr
from insight.common.tools import Unavailable, follow, need

Json = dict[str, Any]
SCHEMA = 1
FIRST_LAB = "rowcol"  # the lab of an old result that does not name one
YARDSTICKS = ("baseline", "rung", "expert", "floor")
LAB_SOURCES = ("student", *YARDSTICKS)  # any other is a library
SCORING = ("curve", "version of the lab")  # these conditions change points, but not CPEs
DEVICES = {"cpu": "CPU", "cuda": "GPU"}


@dataclass(frozen=True)
class Row:
    source: str
    index: int
    problem: str
    device: str
    description: str

    @staticmethod
    def from_json(entry: Json) -> "Row":
        if entry["device"] not in DEVICES:
            raise ValueError(f"no device is called {entry['device']!r}")
        texts = {key: str(entry[key]) for key in ("source", "problem", "device", "description")}
        return Row(index=int(entry["index"]), **texts)

    @property
    def name(self) -> str:
        return tr(f"row {self.index:d}") if self.source == "student" else tr(self.source)

    @property
    def race(self) -> str:
        return (
            tr(f"{self.problem} on the CPU")
            if self.device == "cpu"
            else tr(f"{self.problem} on the GPU")
        )

    @property
    def words(self) -> str:
        """The row's description, translated unless a student wrote it."""
        return self.description if self.source == "student" else tr(self.description)


@dataclass(frozen=True)
class Timing:
    cpe: float
    low: float
    high: float
    ns: float
    is_bound: bool = False  # the call was stopped, so its true figures are higher

    @staticmethod
    def from_json(entry: Json) -> "Timing | None":
        if entry["status"] != "ok":
            return None
        is_bound = "timed" in entry and entry["cpe_high"] is None
        entry = entry | {"cpe_high": entry["cpe"]} if is_bound else entry
        figures = [float(entry[key]) for key in ("cpe", "cpe_low", "cpe_high", "ns")]
        # On a very busy machine an interval can reach 0, which has no place on a log scale.
        figures[1] = figures[1] if figures[1] < 0 else max(figures[1], figures[0] / 100)
        if not all(1e-9 < figure < 1e15 for figure in figures):
            raise ValueError(f"{figures} are not times")
        cpe, low, high, ns = figures
        return Timing(cpe, low, high, ns, is_bound)


def rate(figure: float | None) -> float | None:
    if figure is not None and not 1e-15 < figure < 1e15:
        raise ValueError(f"{figure} is not a rate")
    return figure


@dataclass(frozen=True)
class Roofline:
    """What limits a problem's GFLOP/s, in one case and size. The floor's entry has it."""

    flops_per_byte: float
    memory_gflops: float  # the rate if the call only had to move its bytes
    arithmetic_gflops: float  # the peak, or that of a GPU's tensor cores if they are faster

    @staticmethod
    def from_json(roofline: Json) -> "Roofline | None":
        rates = [rate(roofline.get(field.name)) for field in fields(Roofline)]
        known = [each for each in rates if each]
        return Roofline(*known) if known == rates else None


@dataclass(frozen=True)
class Entry:
    row: Row
    file: str
    status: str
    verdict: str
    timing: Timing | None
    elements: int
    digits: float | None
    n: int
    rung: str  # its number, if its source is "rung"
    slope: Timing | None  # fitted over all the row's sizes, if the lab scores the slope
    case: str = ""
    failed_case: str = ""  # it differs from `case` if the row failed in a case that is not timed
    gflops: float | None = None
    peak_gflops: float | None = None
    roofline: Roofline | None = None
    has_set_up: bool = False
    cores: int = 1
    cores_busy: float | None = None

    @staticmethod
    def from_json(entry: Json, n: int) -> "Entry":
        case = str(entry.get("case") or "")
        failed_case = str(entry.get("failed_in", entry).get("case") or "")
        digits = entry.get("figures", {}).get("digits")
        slope = dict(zip(("cpe", "cpe_low", "cpe_high"), entry.get("slope") or (), strict=False))
        return Entry(
            Row.from_json(entry),
            str(entry.get("file") or ""),
            str(entry["status"]),
            str(entry.get("verdict", entry["status"])),
            Timing.from_json(entry),
            int(entry.get("elements") or 0),
            None if digits is None else float(digits),
            int(entry.get("n") or n),
            str(entry.get("rung", "")),
            Timing.from_json(entry | slope) if slope else None,
            case=case,
            failed_case="" if entry["status"] == "ok" else failed_case,
            gflops=rate(entry.get("gflops")),
            peak_gflops=rate(entry.get("peak_gflops")),
            cores=int(entry.get("cores", 1)),
            cores_busy=rate(entry.get("cores_busy") or None),
            has_set_up=bool(entry.get("prepare_ns")),
            roofline=Roofline.from_json(entry.get("roofline", {})),
        )

    @property
    def name(self) -> str:
        return tr(f"rung {self.rung}") if self.rung else self.row.name

    @property
    def title(self) -> str:
        """The problem's name, with any case after it."""
        return f"{self.row.problem}/{self.case}" if self.case else self.row.problem

    @property
    def job(self) -> tuple[str, str, int]:
        """Two entries may be compared if this is the same for both."""
        return self.row.race, self.case, self.n


def by_row(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Groups the entries by row, with one entry for each case and size. We group by name rather
    than by index, because the floor's fastest row may differ from size to size."""
    rows: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in entries:
        rows.setdefault((entry.file, entry.name, entry.row.race), []).append(entry)
    return list(rows.values())


def by_case(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Without cases, there is one group called ""."""
    cases: dict[str, list[Entry]] = {}
    for entry in entries:
        cases.setdefault(entry.case, []).append(entry)
    return cases


def mean_of(entries: Sequence[Entry]) -> Entry:
    """Returns the geometric mean of one row's entries, or the first entry that has no time. Every
    case counts equally, however many sizes it has."""
    if failed := next((entry for entry in entries if not entry.timing), None):
        return failed
    if len(cases := by_case(entries)) > 1:
        entries = [mean_of(sizes) for sizes in cases.values()]
    figures = [(t.cpe, t.low, t.high, t.ns) for entry in entries if (t := entry.timing)]
    cpe, low, high, ns = map(geometric_mean, zip(*figures, strict=True))
    is_bound = any(entry.timing and entry.timing.is_bound for entry in entries)
    return replace(entries[0], timing=Timing(cpe, low, high, ns, is_bound))


@dataclass(frozen=True)
class Step:
    """One step of the ladder: the points that a row earns by being as fast as one yardstick."""

    name: str
    cpe: float
    points: float
    is_bound: bool = False  # the yardstick was stopped, so its true CPE is higher

    @staticmethod
    def from_json(step: Json) -> "Step":
        cpe, points = float(step["cpe"]), float(step["points"])
        if not (1e-9 < cpe < 1e15 and 0 <= points < 1e6):
            raise ValueError("a step of the ladder is out of range")
        return Step(str(step["name"]), cpe, points, bool(step.get("stopped")))


@dataclass(frozen=True)
class Score:
    points: float | None
    most: float
    cpe: float | None
    ladder: list[Step]
    part_count: int  # how many cases and sizes are scored separately

    @staticmethod
    def from_json(score: Json) -> "Score":
        points, cpe = (None if score.get(k) is None else float(score[k]) for k in ("points", "cpe"))
        most = float(score["max"])
        if not (0 <= (points or 0) <= most < 1e6 and most > 0 and (cpe is None or 0 < cpe < 1e15)):
            raise ValueError("a score is out of range")
        ladder = [Step.from_json(step) for step in score.get("ladder", [])]
        return Score(points, most, cpe, ladder, len(score.get("parts", [])))


def conditions_of(result: Json) -> dict[str, str]:
    """Returns the conditions that must be equal for two results to be comparable."""
    machine = result["machine"]
    found = {
        later("processor"): machine["cpu"],
        "GPU": machine.get("gpu"),
        later("cores"): len(machine["team"]["cores"]) if "team" in machine else None,
        later("compiler"): machine["compiler"],
        later("flags"): machine["flags"],
        later("CUDA compiler"): machine.get("cuda_compiler"),
        later("CUDA flags"): machine.get("cuda_flags"),
        "N": ", ".join(map(str, result["sizes"])) if "sizes" in result else result.get("n"),
        later("cache"): result.get("cache"),
        later("curve"): result.get("curve"),
        later("version of the lab"): result.get("lab_hash"),
    }
    return {name: str(value) for name, value in found.items() if value is not None}


def differences(a: dict[str, str], b: dict[str, str]) -> list[str]:
    """Returns the conditions that differ, among those that both results record. A sweep has no
    single N, for example, and a run without CUDA has no GPU."""
    return [name for name in a if name in b and a[name] != b[name]]


@dataclass(frozen=True)
class Run:
    lab: str
    time: float  # 0 if it is not recorded
    noisy: bool
    conditions: dict[str, str]
    entries: list[Entry]
    scores: dict[str, Score]
    student: str  # the student's id, in a result of rowcol-handin grade
    fault: str  # in such a result, why the hand-in did not run

    @staticmethod
    def from_json(result: Json) -> "Run":
        graded = result.get("handin", {"id": "", "outcome": "ran"})
        return Run(
            str(result.get("lab", FIRST_LAB)),
            float(result.get("time", 0)),
            bool(result["noisy"]),
            conditions_of(result),
            [Entry.from_json(entry, result.get("n", 0)) for entry in result["entries"]],
            {name: Score.from_json(s) for name, s in result["scores"].items()},
            str(graded["id"]),
            "" if graded["outcome"] == "ran" else str(graded["messages"]) or "no message",
        )

    def of(self, source: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.row.source == source]

    def expert_for(self, entry: Entry) -> Entry | None:
        alike = (e for e in self.of("expert") if e.job == entry.job)
        return next((expert for expert in alike if expert.timing), None)

    def again(self, entry: Entry) -> Entry | None:
        """This run's entry for the same row and job as an entry of another run."""
        return next((e for e in self.entries if (e.row, e.job) == (entry.row, entry.job)), None)

    def lab_entries(self) -> list[Entry]:
        """Returns the entries of the lab's own problems, which are those with a score or a
        yardstick, and any entry about the table itself."""
        measured = {entry.row.problem for entry in self.entries if entry.row.source in YARDSTICKS}
        own = {"table", *self.scores, *measured}
        entries = [entry for entry in self.entries if entry.row.problem in own]

        # A yardstick may have several rows for a problem. As in the score, the fastest counts.
        def place(entry: Entry) -> object:
            return entry.row.source, entry.job

        fastest: dict[object, Entry] = {}
        for entry in sorted(entries, key=lambda each: each.timing.cpe if each.timing else math.inf):
            if entry.row.source in ("baseline", "expert", "floor"):
                fastest.setdefault(place(entry), entry)
        return [entry for entry in entries if fastest.get(place(entry), entry) is entry]

    def races(self) -> list[list[Entry]]:
        """Groups the lab's entries by problem and device, where one of the student's rows has a
        time. The CPU comes first."""
        races: dict[str, list[Entry]] = {}
        for entry in sorted(self.lab_entries(), key=lambda e: (e.row.device, e.row.problem)):
            if entry.status != "skipped":
                races.setdefault(entry.row.race, []).append(entry)
        return [
            entries
            for entries in races.values()
            if any(entry.timing and entry.row.source == "student" for entry in entries)
        ]

    def library_entries(self) -> list[Entry]:
        own = {entry.row.problem for entry in self.lab_entries()}
        return [e for e in self.entries if e.row.problem not in own and e.status != "skipped"]


def drive(driver: Path, *options: str) -> Json:
    """Runs the driver and returns its JSON. A wrong row is part of the result, so this raises an
    error only if the driver itself fails."""
    need(str(driver))
    result = follow(driver, *options, "--json", "-")
    try:
        if result.returncode in (0, 1):
            return dict(json.loads(result.stdout))
    except ValueError:
        pass  # the output was not JSON, as after --help
    raise Unavailable(f"the driver measured nothing: {(result.stderr or result.stdout).strip()}")
