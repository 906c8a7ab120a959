"""Describes in sentences what a sweep shows."""

import math
from collections.abc import Iterator, Sequence

from insight.common.language import tr
from insight.common.tools import figure
from insight.results.runs import Timing
from insight.sweep import scaling
from insight.sweep.series import NO_RUN, Series, Sweep, is_power_of_two, size_text

CLIFF = 1.2
CONFLICT = 1.3
LEAST_ROW_BYTES = 128
ODD_PENALTY = 2
WIDEST_VECTOR = 16  # elements


def listed(sizes: Sequence[int]) -> str:
    return ", ".join(map(str, sizes))


def who(series: Series) -> str:
    row = series.row
    if row.source == "student":
        return tr(f"Your {row.name} ({row.race})")
    return tr(f"The {row.name} ({row.race})")


def plain_sizes(series: Series) -> dict[int, Timing]:
    return {n: timing for n, timing in sorted(series.timings.items()) if not is_power_of_two(n)}


def conflicts(sweep: Sweep, series: Series) -> list[int]:
    """Returns the powers of two at which the row is much slower than at the sizes on both sides.

    Conflict misses need elements that lie N apart, so the data must have about N rows.
    """
    if (series.row.source, series.row.device) != ("student", "cpu"):
        return []
    plain = plain_sizes(series)
    found = []
    for n, timing in sorted(series.timings.items()):
        below = [t.cpe for size, t in plain.items() if n / 2 < size < n]
        above = [t.cpe for size, t in plain.items() if n < size < 2 * n]
        beside = max(below[-1], above[0]) if below and above else timing.cpe
        has_rows = sweep.bytes_at(series.row.problem, n) >= LEAST_ROW_BYTES * n
        if has_rows and is_power_of_two(n) and timing.low > CONFLICT * beside:
            found.append(n)
    return found


def cliffs(sweep: Sweep, series: Series) -> Iterator[str]:
    """Describes where the row slows down as its data outgrows a cache.

    The slowdown is gradual, so we compare sizes well inside the cache with sizes well outside it. A
    compiler may vectorise a loop at N = 48 but not at 181, so we only compare sizes that divide
    equally well into vectors.
    """
    kinds: dict[int, dict[int, float]] = {}
    for n, timing in plain_sizes(series).items():
        data = sweep.bytes_at(series.row.problem, n)
        kinds.setdefault(math.gcd(n, WIDEST_VECTOR), {})[data] = timing.cpe
    for name, capacity in sweep.caches.items():
        for _, cpes in sorted(kinds.items()):
            inside = [cpe for data, cpe in cpes.items() if 0.12 <= data / capacity <= 0.6]
            outside = {data: cpe for data, cpe in cpes.items() if data / capacity >= 1.9}
            is_near = min(outside, default=math.inf) / capacity <= 5
            if inside and is_near and min(outside.values()) >= CLIFF * min(inside):
                before, after = figure(min(inside)), figure(min(outside.values()))
                yield tr(
                    f"from {before} to {after} as its data outgrows {name} ({size_text(capacity)})"
                )
                break


def odd_penalty(series: Series) -> float:
    """Returns the smallest factor by which an odd size is slower than the power of two below it."""
    timings = series.timings
    pairs = [
        (p, n) for p in timings for n in timings if is_power_of_two(p) and n % 2 and p < n < 1.2 * p
    ]
    return min((timings[n].cpe / timings[p].cpe for p, n in sorted(pairs)[:3]), default=1)


def overtaking(sweep: Sweep, source: str, problem: str) -> str | None:
    best: dict[str, dict[int, float]] = {"cpu": {}, "cuda": {}}
    for series in sweep.series:
        if (series.row.source, series.row.problem) == (source, problem):
            times = best[series.row.device]
            times.update({n: min(t.ns, times.get(n, t.ns)) for n, t in series.timings.items()})
    sizes = sorted(best["cpu"].keys() & best["cuda"].keys())
    if not sizes:
        return None
    ahead = [n for n in sizes if best["cuda"][n] < best["cpu"][n]]
    is_own = source == "student"
    start = (
        tr(f"For your {problem}, the GPU") if is_own else tr(f"For the expert's {problem}, the GPU")
    )
    if not ahead:
        return tr(f"{start} never overtakes the CPU, up to N = {sizes[-1]}.")
    if ahead == sizes:
        return tr(f"{start} is ahead of the CPU at every size.")
    last_behind = max(n for n in sizes if n not in ahead)
    early, late = [n for n in ahead if n < last_behind], [n for n in ahead if n > last_behind]
    if not late:
        return tr(f"{start} is ahead of the CPU only at N = {listed(ahead)}.")
    also = tr(f" It is also ahead at N = {listed(early)}.") if early else ""
    if len(late) > 1:
        return tr(f"{start} overtakes the CPU at N = {late[0]}, and stays ahead.") + also
    return tr(f"{start} overtakes the CPU at N = {late[0]}, the largest size.") + also


def of_series(sweep: Sweep, series: Series) -> Iterator[str]:
    if failed := sorted(n for n, status in series.failures.items() if status != NO_RUN):
        works = tr(f"works only at N = {listed(sorted(series.timings))}")
        fails = tr(f"fails at N = {listed(failed)}")
        what = tr("fails at every size") if not series.timings else fails
        what = works if 0 < len(series.timings) < len(failed) else what
        yield tr(f"{what}; a sweep changes no score")
    if fit := series.fit:
        fixed = (
            tr(f"a fixed cost of {figure(fit.fixed)} cycles")
            if fit.fixed > 0
            else tr("no fixed cost")
        )
        yield tr(f"takes {figure(fit.cpe)} cycles an element, with {fixed}, up to N = {fit.up_to}")
    if series.row.device == "cpu" and (steps := list(cliffs(sweep, series))):
        yield tr("slows ") + tr(", and ").join(steps)
    if (penalty := odd_penalty(series)) >= ODD_PENALTY:
        yield tr(
            f"is at least {figure(penalty)} times as slow at small odd sizes, as when a compiler "
            "vectorises a loop only if no elements are left over"
        )
    if sizes := conflicts(sweep, series):
        yield tr(
            f"has conflict misses at N = {listed(sizes)}: at a power of two, elements that lie N "
            "apart compete for the same few sets of the cache"
        )


def findings(sweep: Sweep) -> list[str]:
    found, full_stop = [], tr(".")
    for rivals in sweep.races().values():
        for series in rivals:
            facts = list(of_series(sweep, series))
            if facts and series.row.source != "floor":
                found.append(f"{who(series)} " + (full_stop + tr(" It ")).join(facts) + full_stop)
    problems = sorted({series.row.problem for series in sweep.series})
    races = [overtaking(sweep, whose, p) for whose in ("student", "expert") for p in problems]
    found += [
        scaling.finding(each) for rivals in scaling.by_problem(sweep.scalings) for each in rivals
    ]
    return found + [verdict for verdict in races if verdict]
