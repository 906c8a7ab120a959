"""`make sweep`: builds and measures the table at each size, and prints what came of it."""

import hashlib
import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from insight.common import files
from insight.common.language import later, padded, tr
from insight.common.tools import PROGRESS, Unavailable, attempt, figure, output_of, say
from insight.results.lab import Lab, Work
from insight.results.runs import Entry, Json, Run, by_row, drive, mean_of
from insight.sweep import findings, scaling, sizes
from insight.sweep.scaling import Scaling
from insight.sweep.series import NO_RUN, SETTING, Fit, Series, Sweep, size_text, sizes_of

SECONDS_A_SIZE, SECONDS_A_COUNT = "0.5", "1"
GPU_FIT_BYTES = range(256 << 10, 17 << 20)
WORST_MISFIT = 0.5
CELL_WIDTH, MOST_CASE_COLUMNS = 10, 4
IS_A_SWEEP = files.marked_with(b'"schema"', b'"sources"', b'"caches"', b'"sweep"')
# The baseline is left out. A sweep has no scores that need it, and at large sizes it would take
# half of the time.
YARDSTICKS = "expert floor"


@dataclass(frozen=True)
class Request:
    make: str
    build: Path
    sizes: str  # as they were typed, or "" for the usual ones


def show_progress(text: str) -> None:
    """On a terminal, each line takes the place of the last."""
    line = f"{text}\r" if sys.stderr.isatty() else f"{PROGRESS}{text}\n"
    print(line, end="", file=sys.stderr, flush=True)


def make_at(make: str, folder: Path, n: int, goal: str | Path, tables: str) -> str:
    """Runs make for one size. Returns its error messages if it fails, and "" otherwise."""
    settings = f"BUILD={folder}", f"N={n}", f"DEVICE_N={n}", "CHECK_N=", f"TABLES={tables}"
    result = attempt(make, "-s", goal, *settings)
    return result.stderr or "make failed" if result.returncode else ""


def prepare(make: str, lab: Lab, n: int) -> tuple[Path, str]:
    """Builds a driver for this size and returns its path. It also returns the compiler's messages
    if the student's file does not build."""
    messages = ""
    if lab.n_is_compiled:
        folder = lab.build / "sweep"
        messages = make_at(make, folder, n, "all", f"student {YARDSTICKS}")
        why_not = messages and make_at(make, folder, n, "all", YARDSTICKS)
    else:  # Copies of the same programs will do, since the driver reads its sizes from about.txt.
        folder = lab.build / "resized"
        why_not = make_at(make, folder, n, folder / "about.txt", f"student {YARDSTICKS}")
        shutil.copytree(lab.build / "workers", folder / "workers", dirs_exist_ok=True)
        shutil.copy(lab.build / "driver", folder)
    if why_not:
        raise Unavailable(f"the lab does not build:\n{why_not}")
    return folder / "driver", messages


def record(sweep: Sweep, cases: Sequence[Entry]) -> None:
    """Records one row at one size, as the mean of its cases."""

    def identity(series_or_entry: Series | Entry) -> tuple[str, str]:
        return series_or_entry.row.name, series_or_entry.row.race

    entry = mean_of(cases)
    row, n = entry.row, entry.n
    series = next((s for s in sweep.series if identity(s) == identity(entry)), None)
    if not series:
        sweep.series.append(series := Series(row))
    if entry.timing:
        series.timings[n] = entry.timing
    else:
        series.failures[n] = entry.status
    for each in cases:
        if each.timing and len(cases) > 1:
            series.cases.setdefault(each.case, {})[n] = each.timing.cpe


def measure_size(make: str, lab: Lab, n: int, options: Sequence[str]) -> tuple[Json, str]:
    driver, messages = prepare(make, lab, n)
    return drive(driver, "--seconds", SECONDS_A_SIZE, *options), messages


def measure(
    make: str, lab: Lab, work: Mapping[int, Mapping[str, Work]], options: Sequence[str]
) -> Sweep:
    """Measures every size. If one size fails, the others are still measured. With --stop-slow, the
    sweep ends at the size where the driver has stopped all of the student's rows."""
    sweep = Sweep(sizes.read_caches())
    unbuilt: dict[int, str] = {}
    failed: dict[int, str] = {}
    stopped_at: list[int] = []
    for count, n in enumerate(work, 1):
        show_progress(tr(f"N = {n}, size {count} of {len(work)}"))
        try:
            result, messages = measure_size(make, lab, n, options)
        except (Unavailable, OSError) as why:
            failed[n] = later(f"at N = {n}, {why}")
            continue
        if messages:
            unbuilt[n] = messages
        sweep.setting = {key: result[key] for key in SETTING}
        ran = [entry for entry in Run.from_json(result).entries if entry.status != "skipped"]
        rows = by_row([entry for entry in ran if entry.n == n and entry.title in work[n]])
        finished = [
            cases for cases in rows if not any(e.timing and e.timing.is_bound for e in cases)
        ]
        for cases in finished:
            record(sweep, cases)
        if len(finished) < len(rows):
            stopped_at.append(n)
            if not any(cases[0].row.source == "student" and cases[0].timing for cases in finished):
                break

    if len(failed) == len(work):
        raise Unavailable(failed[min(failed)])
    if len(failed) + len(unbuilt) == len(work):
        raise Unavailable(f"your file builds at none of these sizes:\n{unbuilt[min(unbuilt)]}")
    for reason in failed.values():
        say(tr(f"Left out: {reason}"))
    if stopped_at:
        n = stopped_at[0]
        say(tr(f"From N = {n} on, slow calls were stopped. Name SIZES to wait for them."))
    for series in sweep.series:
        problem = series.row.problem
        own = sweep.footprints[problem] = {
            n: w[problem].bytes for n, w in work.items() if problem in w
        }
        series.failures.update(dict.fromkeys(failed.keys() & own, NO_RUN))
        if series.row.source == "student":
            series.failures.update(dict.fromkeys(unbuilt.keys() & own, "no build"))
    return sweep


def time_on_cores(
    driver: Path, problem: str, n: int, cores: int, options: Sequence[str]
) -> list[Entry]:
    """Returns the problem's rows and its expert, each as the mean of its cases."""
    settings = "--only", problem, "--seconds", SECONDS_A_COUNT, *options, "--use-cores", str(cores)
    entries = Run.from_json(drive(driver, *settings)).entries
    wanted = [e for e in entries if (e.row.problem, e.n) == (problem, n)]
    return [mean_of(cases) for cases in by_row(wanted) if cases[0].row.source != "floor"]


def measure_scaling(make: str, lab: Lab, problem: str, options: Sequence[str]) -> list[Scaling]:
    """Times the problem's rows and its expert on each count of cores. Of the sizes to try, it takes
    the largest at which the driver stops fewest rows on one core for being slow."""
    all_counts = scaling.counts_up_to(lab.count_cores(options))

    def time_at(n: int, counts: Sequence[int]) -> dict[int, list[Entry]]:
        driver, _ = prepare(make, lab, n)
        entries = {}
        for cores in counts:
            show_progress(tr(f"{problem} on {cores:d} of {all_counts[-1]:d} cores"))
            entries[cores] = time_on_cores(driver, problem, n, cores, options)
        return entries

    alone: dict[int, list[Entry]] = {}
    stopped: dict[int, int] = {}
    for n in scaling.sizes_to_try(lab, problem):
        alone[n] = time_at(n, [1])[1]
        stopped[n] = sum(entry.timing.is_bound for entry in alone[n] if entry.timing)
        if not stopped[n]:
            break
    n = min(stopped, key=stopped.__getitem__)
    return scaling.from_entries({1: alone[n]} | time_at(n, all_counts[1:]), n)


def fit(
    program: Path, series: Series, work: Mapping[int, Work], caches: dict[str, int]
) -> Fit | None:
    """Fits a fixed cost and a cost per element, or returns None if no line fits.

    Time is linear in the elements only while the same code runs from the same level of memory. So
    on the CPU we use sizes that fit in the first cache and are a whole number of vectors. On the
    GPU we leave out small sizes, where the noise in the fixed cost would hide the cost of the
    elements.
    """
    first = min((caches or sizes.USUAL_CACHES).values())
    if series.row.device == "cpu":
        inside = [n for n in series.timings if work[n].bytes <= first * 0.6]
        chosen = [n for n in inside if n % findings.WIDEST_VECTOR == 0]
    else:
        chosen = [n for n in series.timings if work[n].bytes in GPU_FIT_BYTES]
    cpes = {work[n].elements: series.timings[n].cpe for n in chosen}
    if len(cpes) < 3:
        return None
    fixed, cpe = map(float, output_of(program, *(str(x) for p in cpes.items() for x in p)).split())
    misfit = max(abs((cpe + fixed / elements) / found - 1) for elements, found in cpes.items())
    return Fit(fixed, cpe, max(chosen)) if cpe > 0 and misfit <= WORST_MISFIT else None


def cell(text: str) -> str:
    return padded(text, CELL_WIDTH, to_the_right=True)


def print_race(sweep: Sweep, title: str, rivals: Sequence[Series]) -> None:
    marked = [findings.conflicts(sweep, series) for series in rivals]
    cases = dict(list(rivals[0].cases.items())[:MOST_CASE_COLUMNS])
    print("\n" + tr(f"{title}: cycles per element"))
    if cases:
        first = rivals[0].row.name
        say(tr(f"These are means over the cases. The last columns are cases of {first}."))
    print(cell("N") + cell(tr("data")), end="")
    titles = [*(series.row.name for series in rivals), *(case[:CELL_WIDTH] for case in cases)]
    print(*(f"{cell(title)} " for title in titles), sep="")
    ahead = dict(sweep.caches) if rivals[0].row.device == "cpu" else {}
    for n in sizes_of(rivals):
        data = sweep.bytes_at(rivals[0].row.problem, n)
        for name in [name for name, size in ahead.items() if size < data]:
            print(cell("") + tr(f"---- past {name}, {size_text(ahead.pop(name))}"))
        line = f"{n:10}{size_text(data):>10}"
        for series, conflicts in zip(rivals, marked, strict=True):
            timing = series.timings.get(n)
            line += cell(figure(timing.cpe) if timing else tr(series.failures.get(n, "-")))
            line += "*" if n in conflicts else " "
        line += "".join(f"{cell(figure(c[n]) if n in c else '-')} " for c in cases.values())
        print(line.rstrip())
    if any(marked):
        print(cell("") + tr("* conflict misses"))


def print_scaling(rivals: Sequence[Scaling]) -> None:
    problem, n = rivals[0].row.problem, rivals[0].n
    print("\n" + tr(f"{problem} at N = {n:d}: speed-up over one core"))
    print(cell(tr("cores")), *(cell(each.row.name) for each in rivals))
    for cores in sorted({cores for each in rivals for cores in each.ns}):
        speedups = (each.speedups.get(cores) for each in rivals)
        print(cell(str(cores)), *(cell(figure(x) if x else "-") for x in speedups))


def fingerprint(lab: Lab) -> str:
    """Returns a hash of the lab, the student's sources and the commands that build them."""
    names = ("staged/student.c", "staged/student.cu", "tables/student.commands")
    texts = [lab.hash.encode(), *((lab.build / name).read_bytes() for name in names)]
    return hashlib.sha256(b"".join(texts)).hexdigest()


def is_current(sweep: Sweep, request: Request) -> bool:
    lab = Lab.built_in(request.build)
    wanted = sizes.parse(request.sizes, lab.largest_n)
    is_alike = sweep.sources == fingerprint(lab)
    return is_alike and (not wanted or wanted == sweep.sizes)


def take(request: Request, out: Path, options: Sequence[str]) -> Sweep:
    files.check_replaceable(out, IS_A_SWEEP)
    lab = Lab.built_in(request.build)
    chosen = sizes.parse(request.sizes, lab.largest_n)
    if not chosen:  # The usual sizes follow from the caches, and a call may take minutes there.
        chosen, options = sizes.usual(lab, sizes.read_caches()), ["--stop-slow", *options]
    work = {n: lab.work_at(n) for n in chosen}
    sweep = measure(request.make, lab, work, options)
    if not sweep.series:
        raise Unavailable("no row ran at those sizes")
    for series in sweep.series:
        own = {n: work[n][series.row.problem] for n in series.timings}
        series.fit = fit(lab.build / "insight/fit", series, own, sweep.caches)
    swept = {series.row.problem for series in sweep.series if series.timings}
    for problem in (name for name in lab.with_threads if name in swept):
        try:
            sweep.scalings += measure_scaling(request.make, lab, problem, options)
        except (Unavailable, OSError) as why:
            say(tr(f"Left out: {why}"))
    is_partial = any(option.startswith(("--row", "--only", "--case")) for option in options)
    sweep.sources = "" if is_partial else fingerprint(lab)
    files.write(out, json.dumps(sweep.to_json(), indent=1).encode())
    return sweep


def show(sweep: Sweep) -> None:
    print(tr(f"Sweep on {sweep.conditions['processor']}").ljust(40))
    for title, rivals in sweep.races().items():
        print_race(sweep, title, rivals)
    for scalings in scaling.by_problem(sweep.scalings):
        print_scaling(scalings)
    print()
    for finding in findings.findings(sweep):
        say(finding)
