"""The plots of a sweep, which show CPE against N."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import ceil, log

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from insight.common.language import tr
from insight.plots.drawing import (
    COLOURS,
    MARKERS,
    OWN,
    Plot,
    case_marker,
    draw,
    label,
    plain_log_ticks,
)
from insight.results.runs import DEVICES
from insight.sweep import findings
from insight.sweep.series import NO_RUN, Series, Sweep, sizes_of

MOST_OWN_LINES = 8


def paint_series(axes: Axes, sweep: Sweep, series: Series, colour: str) -> None:
    row, sizes = series.row, sorted(series.timings)
    name = f"{row.name}: {row.description}" if row.source == "student" else row.name
    if row.device == "cuda":
        name = name.replace(row.name, f"{row.name}, {DEVICES[row.device]}", 1)
    axes.plot(
        sizes,
        [series.timings[n].cpe for n in sizes],
        "s--" if row.device == "cuda" else "o-",
        color=colour,
        markersize=3,
        linewidth=1.3 if row.source == "student" else 0.9,
        label=label(name),
    )
    if conflicts := findings.conflicts(sweep, series):
        cpes = [series.timings[n].cpe for n in conflicts]
        axes.plot(conflicts, cpes, "o", markersize=9, fillstyle="none", color=colour)


def paint_cases(axes: Axes, series: Series, colour: str) -> None:
    for number, (case, cpes) in enumerate(series.cases.items()):
        sizes = sorted(cpes)
        name = label(f"{series.row.name}, {case}") if number < len(MARKERS) else None
        (line,) = axes.plot(sizes, [cpes[n] for n in sizes], ":", color=colour, label=name)
        line.set(linewidth=0.8, marker=case_marker(number), markersize=4, fillstyle="none")


def edge_of(footprints: dict[int, int], capacity: int) -> float | None:
    """The N at which the data fills a cache, if that is between two of the sizes."""
    for (a, a_bytes), (b, b_bytes) in pairwise(sorted(footprints.items())):
        if a_bytes <= capacity < b_bytes:
            return float(a * (b / a) ** (log(capacity / a_bytes) / log(b_bytes / a_bytes)))
    return None


def tick_text(n: int) -> str:
    """Writes a large N briefly, such as 16K for 16384, as the axis has no room for all the
    digits."""
    unit, shift = ("M", 20) if n >= 1 << 20 else ("K", 10)
    return f"{n >> shift}{unit}" if n > 1 << 13 and n % (1 << shift) == 0 else str(n)


def paint(figure: Figure, sweep: Sweep, problem: str, lines: Sequence[Series]) -> None:
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="N", ylabel=tr("cycles per element"))
    axes.set_title(tr(f"{problem} against N"), pad=14)
    along_top = axes.get_xaxis_transform()
    for number, series in enumerate(lines):
        colour = COLOURS.get(series.row.source, OWN[number % len(OWN)])
        if series.timings:
            paint_series(axes, sweep, series, colour)
        if number == 0:
            paint_cases(axes, series, colour)
        if failed := sorted(n for n, status in series.failures.items() if status != NO_RUN):
            heights = [0.96 - 0.05 * number] * len(failed)
            name = tr(f"{series.row.name} fails")
            axes.plot(failed, heights, "x", color=colour, transform=along_top, label=name)
    sizes = sizes_of(lines)
    first, last = sizes[0] / 1.2, sizes[-1] * 1.2
    caches = sweep.caches if any(series.row.device == "cpu" for series in lines) else {}
    for name, capacity in caches.items():
        if edge := edge_of({n: sweep.bytes_at(problem, n) for n in sizes}, capacity):
            axes.axvline(edge, color="#888888", linestyle=":", linewidth=1)
            axes.text(edge, 1.01, label(name), transform=along_top, ha="center", color="#555555")
    powers = [1 << bits for bits in range(32) if first <= 1 << bits <= last]
    ticks = powers[:: ceil(len(powers) / 9)] if len(powers) > 1 else sizes
    axes.set_xticks(ticks, list(map(tick_text, ticks)))
    axes.set_xticks([], minor=True)
    axes.set_xlim(first, last)
    if any(series.failures for series in lines):
        axes.set_ymargin(0.25)
    axes.grid(axis="y")
    plain_log_ticks(axes.yaxis)
    figure.legend(loc="outside lower left")


def plots(sweep: Sweep) -> list[Plot]:
    found = []
    for problem in dict.fromkeys(race[0].row.problem for race in sweep.races().values()):
        rivals = [s for race in sweep.races().values() for s in race if s.row.problem == problem]
        own = [s for s in rivals if s.row.source == "student"][:MOST_OWN_LINES]
        lines = own + [s for s in rivals if s.row.source != "student"]
        caption = tr(f"{problem}. At a dotted line the data outgrows that cache.")
        if any(findings.conflicts(sweep, series) for series in lines):
            caption += tr(" Rings mark conflict misses.")
        keys = len(lines) + sum(bool(series.failures and series.timings) for series in lines)
        if lines[0].cases:
            caption += tr(" A solid line is the mean of the cases.")
            keys += min(len(lines[0].cases), len(MARKERS))
        if any(series.timings for series in lines):
            painter = partial(paint, sweep=sweep, problem=problem, lines=lines)
            found.append(draw(f"sweep-{problem.lower()}", caption, 3.3 + 0.2 * keys, painter))
    return found
