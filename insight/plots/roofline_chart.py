"""The roofline of a problem with .flops: each row's GFLOP/s under the machine's limits.

A call with few operations for each byte is held back by memory, which is the slanted roof. One with
many is held back by the peak rate of multiply-adds, which is the flat roof.
"""

from collections.abc import Sequence
from functools import partial

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from insight.common.language import tr
from insight.common.tools import figure as rounded
from insight.plots.bar_chart import bar_label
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
from insight.results.runs import Entry, Roofline, Run, by_case, by_row

MOST_OWN_ROWS = len(OWN)
CLEARLY_MORE = 1.3  # a second roof is drawn only if it differs from the first by this factor

Rooflines = dict[tuple[str, str, int], Roofline]  # by an entry's job


def paint_roofs(axes: Axes, rooflines: Rooflines, peak: float) -> None:
    """Smaller data lies in a faster cache, so the sizes may have different slanted roofs. The
    highest is solid, and the lowest is dashed."""
    sizes = {each.memory_gflops / each.flops_per_byte: job[-1] for job, each in rooflines.items()}
    bandwidths = list(sizes)
    intensities = [each.flops_per_byte for each in rooflines.values()]
    top = max(peak, *(each.arithmetic_gflops for each in rooflines.values()))
    left = min(*intensities, top / max(bandwidths)) / 4
    right = max(*intensities, 4 * top / min(bandwidths)) * 3
    axes.set_xlim(left, right)

    def slant(bandwidth: float, style: str) -> None:
        name = tr(f"moving the data at N = {sizes[bandwidth]:d}, {rounded(bandwidth)} GB/s")
        ends = [left, top / bandwidth], [left * bandwidth, top]
        axes.plot(*ends, style, color=COLOURS["floor"], linewidth=1.2, label=name)

    def flat(gflops: float, name: str) -> None:
        axes.plot(
            [gflops / max(bandwidths), right], [gflops] * 2, color=COLOURS["floor"], linewidth=1.2
        )
        axes.annotate(name, (gflops / max(bandwidths), gflops), (0, 3), textcoords="offset points")

    slant(max(bandwidths), "-")
    if max(bandwidths) > CLEARLY_MORE * min(bandwidths):
        slant(min(bandwidths), "--")
    flat(peak, tr(f"peak, {rounded(peak)} GFLOP/s"))
    if top > CLEARLY_MORE * peak:
        flat(top, tr(f"tensor cores, {rounded(top)} GFLOP/s"))


def colours_of(rows: Sequence[list[Entry]]) -> list[str]:
    """The rungs go from light green to dark, so that each can be told from the next."""
    sources = [entries[0].row.source for entries in rows]
    count = sources.count("rung")
    greens = (to_hex(colormaps["YlGn"](0.25 + 0.75 * k / count)) for k in range(1, count + 1))
    own = iter(OWN)
    return [next(greens) if each == "rung" else COLOURS.get(each) or next(own) for each in sources]


def paint_row(
    axes: Axes, entries: list[Entry], rooflines: Rooflines, colour: str, cases: list[str]
) -> None:
    """A line joins the sizes of each case, and the shape of the marks tells the cases apart."""
    source = entries[0].row.source
    size = 4.5 if source == "rung" else 6.5
    for case, sizes in by_case(entries).items():
        marker = case_marker(cases.index(case)) if len(cases) > 1 else "o"
        points = sorted((rooflines[e.job].flops_per_byte, e.gflops or 0) for e in sizes)
        (line,) = axes.plot(*zip(*points, strict=True), color=colour, marker=marker)
        line.set(markersize=size, linewidth=0.8, zorder=3 if source == "student" else 2)
    name = label(bar_label(entries[0], with_file=False), 30)
    axes.plot([], [], "o", color=colour, markersize=size, label=name)


def paint(figure: Figure, rows: Sequence[list[Entry]], rooflines: Rooflines) -> None:
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", ylabel="GFLOP/s")
    axes.set(xlabel=tr("operations for each byte of the arguments"))
    axes.set_title(label(tr(f"Roofline of {rows[0][0].row.race}")))
    peak = max(entry.peak_gflops or 0 for entries in rows for entry in entries)
    paint_roofs(axes, rooflines, peak)
    cases = list(by_case([entry for entries in rows for entry in entries]))
    for entries, colour in zip(rows, colours_of(rows), strict=True):
        paint_row(axes, entries, rooflines, colour, cases)
    for number, case in enumerate(cases[: len(MARKERS)] if len(cases) > 1 else ()):
        axes.plot([], [], case_marker(number), color="black", fillstyle="none", label=label(case))
    low, high = axes.get_ylim()
    axes.set_ylim(low, high * 1.4)
    axes.grid()
    plain_log_ticks(axes.xaxis)
    plain_log_ticks(axes.yaxis)
    figure.legend(loc="outside lower left", ncols=2, columnspacing=1)


def of_race(entries: Sequence[Entry]) -> Plot | None:
    rooflines = {entry.job: entry.roofline for entry in entries if entry.roofline}
    rows = [
        row
        for row in by_row(entries)
        if all(e.peak_gflops and e.gflops and e.job in rooflines for e in row)
        and not any(e.timing and e.timing.is_bound for e in row)
    ]
    own = [row for row in rows if row[0].row.source == "student"][:MOST_OWN_ROWS]
    if not own:
        return None
    rows = own + [row for row in rows if row[0].row.source not in ("student", "floor")]
    row = own[0][0].row
    caption = tr(
        f"{row.race}. No row can pass the roof: under its slanted part memory sets the limit, and"
        " under its flat part the multiply-adds do."
    )
    if len(rooflines) > 1:
        caption += tr(" Each case and size has a mark of its own.")
    name = f"roofline-{row.problem.lower()}-{row.device}"
    return draw(
        name,
        caption,
        3.5 + 0.1 * (len(rows) + min(len(by_case(entries)), len(MARKERS))),
        partial(paint, rows=rows, rooflines=rooflines),
    )


def plots(run: Run) -> list[Plot]:
    return [plot for entries in run.races() if (plot := of_race(entries))]
