"""What sweep and explain make of a row's times on several cores."""

import json
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from insight.explain.threads import UseOfCores, causes
from insight.plots import scaling_chart
from insight.results.runs import Entry, Row
from insight.sweep import scaling, sweeping
from insight.sweep.scaling import Scaling

EXPERT = UseOfCores(8, speedup=7.5, busy=7.8, work=1.04)
BOUND_BY_MEMORY = UseOfCores(8, speedup=3, busy=7.8, work=2.6)
ROW = Row("student", 1, "MIX_CORES", "cpu", "$x$ <b>")


@pytest.mark.parametrize(
    ("busy", "work", "expert", "is_noisy", "said"),
    [
        (1.0, 1.0, EXPERT, False, ["only one thread"]),
        (3.0, 1.0, EXPERT, True, ["shares of unequal size"]),
        (7.9, 3.0, EXPERT, False, ["one cache line"]),
        (4.0, 2.0, EXPERT, False, ["Idle cores", "Slow cores"]),
        (7.9, 2.8, BOUND_BY_MEMORY, False, ["expert's are slowed as much"]),
        (3.0, 1.0, UseOfCores(8, 3, 3.1, 1), False, ["expert's are as idle"]),
        (0.4, 1.0, UseOfCores(8, 1, 0.3, 1), True, ["Other programs"]),
        (7.5, 1.1, EXPERT, False, ["neither idle nor slow"]),
    ],
)
def test_idle_cores_are_told_from_slow_ones(busy, work, expert, is_noisy, said):
    found = causes(UseOfCores(8, busy / work, busy, work), expert, is_noisy)
    assert [words in sentence for words, sentence in zip(said, found, strict=True)] == [True] * len(
        said
    )


def test_the_counts_of_a_sweep():
    assert scaling.counts_up_to(1) == [1]
    assert scaling.counts_up_to(14) == [1, 2, 3, 4, 6, 8, 12, 14]


@pytest.mark.parametrize(
    ("ns_of_other_row", "n", "rows"),
    [(lambda n: n * 1e6, 736, 2), (lambda n: 2e9, 3000, 1)],
    ids=["slow at large sizes", "slow at every size"],
)
def test_cores_are_swept_at_a_size_that_suits_most_rows(monkeypatch, ns_of_other_row, n, rows):
    def entry(index, size, ns):
        timing = {"status": "ok", "cpe": 1, "cpe_low": 1, "cpe_high": 1, "ns": ns, "elements": size}
        stopped = {"timed": "stopped", "cpe_high": None} if ns > 1e9 else {}
        return Entry.from_json(asdict(ROW) | {"index": index} | timing | stopped, size)

    def time_on_cores(driver, problem, size, cores, options):
        return [entry(0, size, size / cores), entry(1, size, ns_of_other_row(size) / cores)]

    monkeypatch.setattr(sweeping, "prepare", lambda make, lab, size: ("driver", ""))
    monkeypatch.setattr(sweeping, "time_on_cores", time_on_cores)
    lab = SimpleNamespace(
        with_threads={"MIX_CORES": 3000},
        size_unit=32,
        work_at=lambda n: {"MIX_CORES": None},
        count_cores=lambda options: 2,
    )
    found = sweeping.measure_scaling("make", lab, "MIX_CORES", [])
    assert [(each.n, each.speedups) for each in found] == [(n, {1: 1, 2: 2})] * rows


def test_amdahls_law_finds_the_serial_share():
    measured = Scaling(ROW, 100, {cores: 0.2 + 0.8 / cores for cores in (1, 2, 8)})
    assert "3.33 times" in scaling.finding(measured) and "20%" in scaling.finding(measured)


def test_a_saved_scaling_is_read_back_and_drawn():
    measured = Scaling(ROW, 100, {1: 8.0, 4: 2.5})
    saved = json.loads(json.dumps(measured.to_json()))
    assert Scaling.from_json(saved) == measured
    (plot,) = scaling_chart.plots([measured])
    assert b"$x$ &lt;b&gt;" in plot.svg
    with pytest.raises(ValueError, match="counts"):
        Scaling.from_json(saved | {"ns": {"4": 2.5}})
