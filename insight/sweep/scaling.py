"""The part of a sweep that shows each row's speed-up against the number of cores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field

from insight.common.language import tr
from insight.common.tools import figure
from insight.results.lab import Lab
from insight.results.runs import Entry, Json, Row, rate

WELL_SCALED = 0.8  # a speed-up of this much for each core is good enough
MOST_HALVINGS = 4  # a much smaller size would mostly show the cost of starting threads


@dataclass
class Scaling:
    """One row of a problem with threads, at one size."""

    row: Row
    n: int
    ns: dict[int, float] = field(default_factory=dict)  # the time of a call, by the count of cores

    @property
    def speedups(self) -> dict[int, float]:
        """For each count of cores, how many times faster the row is than on one core."""
        return {cores: self.ns[1] / ns for cores, ns in sorted(self.ns.items())}

    def to_json(self) -> Json:
        return {**asdict(self.row), "n": self.n, "ns": self.ns}

    @staticmethod
    def from_json(saved: Json) -> "Scaling":
        times = {int(cores): float(ns) for cores, ns in saved["ns"].items() if rate(ns)}
        if 1 not in times or not all(0 < cores <= 1024 for cores in times):
            raise ValueError("its counts of cores are missing or impossible")
        return Scaling(Row.from_json(saved), int(saved["n"]), times)


def counts_up_to(most: int) -> list[int]:
    """1, 2, 3, 4, 6, 8, 12 and so on, and `most` itself."""
    steps = {factor << bits for factor in (1, 3) for bits in range(most.bit_length())}
    return sorted({most, *(count for count in steps if count < most)})


def sizes_to_try(lab: Lab, problem: str) -> Iterator[int]:
    """The problem's largest timed size, half of that, and so on, if the lab allows them."""
    largest = lab.with_threads[problem]
    yield largest
    for halvings in range(1, MOST_HALVINGS + 1):
        n = (largest >> halvings) // lab.size_unit * lab.size_unit
        if n and problem in lab.work_at(n):
            yield n


def from_entries(by_cores: Mapping[int, Sequence[Entry]], n: int) -> list[Scaling]:
    """Leaves out a row that lacks a time on one core, or has no other."""
    found: dict[str, Scaling] = {}
    for cores, entries in by_cores.items():
        for entry in entries:
            if entry.timing and not entry.timing.is_bound:
                found.setdefault(entry.name, Scaling(entry.row, n)).ns[cores] = entry.timing.ns
    return [each for each in found.values() if 1 in each.ns and len(each.ns) > 1]


def by_problem(scalings: Sequence[Scaling]) -> list[list[Scaling]]:
    """In each group the student's rows come first."""
    ordered = sorted(scalings, key=lambda each: each.row.source != "student")
    problems = dict.fromkeys(each.row.problem for each in scalings)
    return [[each for each in ordered if each.row.problem == name] for name in problems]


def serial_share(cores: int, speedup: float) -> float:
    """Amdahl's law says that speedup = 1 / (share + (1 - share) / cores). This solves for share."""
    return (cores / speedup - 1) / (cores - 1)


def finding(scaling: Scaling) -> str:
    cores, speedup = max(scaling.speedups.items())
    row = scaling.row
    who = tr(f"Your {row.name} ({row.race})")
    if row.source != "student":
        who = tr(f"The {row.name} ({row.race})")
    if speedup < 1.1:
        return tr(f"{who} is no faster on {cores:d} cores than on one.")
    fact = tr(f"{who} is {figure(speedup)} times as fast on {cores:d} cores as on one.")
    if speedup >= WELL_SCALED * cores:
        return fact
    percent = round(100 * serial_share(cores, speedup))
    return f"{fact} " + tr(f"By Amdahl's law, that is as if {percent:d}% of its work were serial.")
