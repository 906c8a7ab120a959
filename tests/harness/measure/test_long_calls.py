"""Rows and yardsticks whose calls are long. See tests/data/labs/long."""

import csv
import os
import platform
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from handin.common.errors import CannotGoOn
from handin.measure import built_lab
from tests.support.lab import ENVIRONMENT, ROOT, Lab, succeed

ROWS = r"""
#include <time.h>
#include "long.h"
static void graded(int n, const float *x, float *y) {
    static int calls;
    work_as("ROW", n, x, y);
    while (n == FULL_SIZE && clock() < setting("BUSY") * CLOCKS_PER_SEC * (calls + 1)) continue;
    calls++;
    y[0] += (n == FULL_SIZE && calls == setting("WRONG_CALL")) || n == setting("WRONG_SIZE");
}
static void other(int n, const float *x, float *y) { work_as("OTHER", n, x, y); }
struct table_row row_table[] = {JOB(graded, "graded"), JOB(other, "other"), END_OF_TABLE};
"""
ENDLESS = 1000
QUICK = {"EXPERT": 0.001, "ROW": 0.004, "HIGH": 0.016}


class Long(Lab):
    memos = None

    def timed(self, *options, **seconds):
        """Returns the report, and how many calls each table made at the full size."""
        (calls := self.folder / "calls").write_text("")
        settings = [f"{name}={value}" for name, value in {**seconds, "CALLS": calls}.items()]
        report = self.drive("--slow-calls", self.memos, *options, launcher=("env", *settings))
        return report, Counter(calls.read_text().split())


def how_timed(report):
    yardsticks = (*report.entries("baseline"), *report.entries("rung"))
    return [entry["timed"] for entry in yardsticks]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    settings = {"LAB": ROOT / "tests/data/labs/long", "TABLES": "student baseline rungs expert"}
    lab = Long(tmp_path_factory.mktemp("long"), **settings)
    lab.settings["SRC"] = lab.write(ROWS, "long_rows.c")
    succeed(lab.make())
    return lab


@pytest.fixture(scope="module")
def first_run(built):
    """A run with a starter and a low rung that would never end. Gives its report and its memos."""
    built.memos = built.folder / "first-memos"
    samples = ("--samples", built.folder / "samples.csv")
    report, _ = built.timed(*samples, **QUICK, STARTER=ENDLESS, LOW=ENDLESS)
    return report, built.memos.read_text()


@pytest.fixture
def lab(built, first_run, tmp_path):
    built.memos = tmp_path / "memos"
    return built


def stopped_at(seconds, first_run):
    """The first run's memo of the starter, with another bound."""
    (words,) = [line.split(" ") for line in first_run[1].splitlines() if " baseline " in line]
    scale = seconds * 1e9 / float(words[2])
    words[1:3] = (f"{float(word) * scale:.0f}" for word in words[1:3])
    return " ".join(words) + "\n"


def test_yardsticks_that_cannot_move_the_points_are_stopped_and_shown_as_bounds(first_run):
    report, _ = first_run
    assert how_timed(report) == ["stopped", "stopped", "in turns"]
    (starter,) = report.entries("baseline")
    assert starter["ns"] > 0.9e9 and starter["cpe_high"] is None
    score = report.json["scores"]["JOB"]
    assert 60 < score["points"] <= 100 and score["cref_is_bound"] and not score["needs_yardsticks"]
    assert [step["points"] for step in score["ladder"]] == [0, 20, 60, 100]
    assert ">" in next(line for line in report.text.splitlines() if line.startswith("baseline"))


def test_a_replay_knows_the_bounds(built, first_run):
    replayed = built.drive("--replay", built.folder / "samples.csv")
    assert how_timed(replayed) == how_timed(first_run[0])
    assert replayed.points() == pytest.approx(first_run[0].points(), abs=0.11)


@pytest.mark.parametrize("steady", [0, 1])
def test_a_replay_without_scores_knows_if_a_long_call_was_disturbed(built, first_run, steady):
    with (built.folder / "samples.csv").open() as file:
        sample = next(each for each in csv.DictReader(file) if each["source"] == "student")
    long_call = sample | {"cycles": 3e9, "ns": 1e9, "judge_ns": 1e9, "steady": steady, "graded": 0}
    with (path := built.folder / "unscored.csv").open("w") as file:
        writer = csv.DictWriter(file, long_call)
        writer.writeheader()
        writer.writerow(long_call)
    assert built.drive("--replay", path, "--unscored").json["noisy"] == (not steady)


def test_a_bound_is_remembered_but_only_for_the_same_conditions(lab, first_run):
    lab.memos.write_text(f"call 5\n\0\xff\n{first_run[1]}stopped 1")
    report, calls = lab.timed(**QUICK, STARTER=ENDLESS, LOW=ENDLESS)
    assert (how_timed(report)[:2], calls["STARTER"], calls["LOW"]) == (["stopped"] * 2, 0, 0)
    assert how_timed(lab.timed("--cache", "cold")[0]) == ["in turns"] * 3


def test_a_starter_that_the_curve_needs_is_timed_in_full_once(lab, first_run):
    lab.memos.write_text(first_run[1].replace("baseline", "gone") + stopped_at(0.1, first_run))
    times = {**QUICK, "STARTER": 0.26, "LOW": ENDLESS}
    report, _ = lab.timed("--curve", "log", **times)
    assert how_timed(report) == ["alone", "stopped", "in turns"]
    (starter,) = report.entries("baseline")
    assert starter["ns"] > 0.25e9 and starter["cpe_low"] < starter["cpe"] < starter["cpe_high"]

    again, calls = lab.timed("--curve", "log", **times)
    assert (how_timed(again)[0], calls["STARTER"]) == ("earlier", 0)
    assert again.entries("baseline")[0]["cpe"] == pytest.approx(starter["cpe"], rel=1e-6)


def test_a_run_without_scores_waits_for_no_starter_and_no_rung(lab, first_run):
    lab.memos.write_text(stopped_at(0.1, first_run))
    report, calls = lab.timed("--curve", "log", "--unscored", **QUICK, STARTER=ENDLESS, LOW=ENDLESS)
    assert (how_timed(report), calls["STARTER"], calls["LOW"]) == (["stopped"], 0, 0)
    assert report.points() == {"JOB": None} and report.statuses() == ["ok", "ok"]


def test_a_bound_is_raised_until_it_passes_the_rung_that_counts(lab, first_run):
    lab.memos.write_text(stopped_at(0.005, first_run))
    report, calls = lab.timed("--rung", "low=drop", **QUICK, STARTER=ENDLESS)
    (starter,), (rung,) = report.entries("baseline"), report.entries("rung")
    assert starter["timed"] == "stopped" and starter["cpe"] > rung["cpe"] and calls["STARTER"] > 0
    assert not report.json["scores"]["JOB"]["needs_yardsticks"]


@pytest.mark.parametrize(("is_steady", "timed"), [("1", "stopped"), ("0", "in turns")])
def test_an_old_time_from_a_busy_machine_is_taken_again(lab, first_run, is_steady, timed):
    words = stopped_at(1, first_run).split(" ")
    words[3], words[5] = is_steady, "1000"
    lab.memos.write_text(" ".join(words))
    assert how_timed(lab.timed(**QUICK)[0])[0] == timed


def test_a_long_row_makes_at_most_four_calls_and_has_an_interval(lab):
    report, calls = lab.timed(ROW=0.26, OTHER=0.26)
    assert (calls["ROW"] in (3, 4), calls["OTHER"], report.statuses()) == (True, 2, ["ok", "ok"])
    assert all(0 < row["cpe_low"] < row["cpe"] < row["cpe_high"] for row in report.entries())


def test_a_long_rows_second_timed_call_is_checked(lab):
    assert lab.timed("--row", 0, ROW=0.26, WRONG_CALL=2)[0].statuses() == ["wrong"]


def test_no_long_call_is_made_for_a_row_that_is_wrong_at_a_small_size(lab, first_run):
    lab.memos.write_text(first_run[1])
    report, calls = lab.timed("--row", 0, ROW=ENDLESS, WRONG_SIZE=7)
    assert (report.statuses(), calls["ROW"]) == (["wrong"], 0)


def test_the_time_limit_follows_from_the_starter_and_the_wait_is_shown(lab, first_run):
    """The bound gives a limit of 2.1 s. The starter's full time raises that to 4.6 s or more."""
    lab.memos.write_text(stopped_at(0.01, first_run))
    environment = {**ENVIRONMENT, "CALLS": os.devnull, "ROW": str(ENDLESS), "STARTER": "0.26"}
    command = (lab.driver, "--row=0", "--seconds=0.01", "--slow-calls", lab.memos)
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and "too slow" in result.stdout
    assert 4.6 <= float(result.stdout.split("takes more than ")[1].split()[0]) < 20
    assert "... row 0, JOB at N = 1000: this call has run for" in result.stderr


def test_a_row_near_its_limit_gets_room_before_it_is_timed(lab, first_run):
    lab.memos.write_text(stopped_at(0.001, first_run))
    report, _ = lab.timed("--row", 0, ROW=1.01)
    order = [who for who in (lab.folder / "calls").read_text().split() if who in ("ROW", "STARTER")]
    assert (report.statuses(), order[:2]) == (["ok"], ["ROW", "STARTER"])


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="needs schedstat")
def test_time_in_which_another_program_had_the_core_does_not_count(lab):
    """The row runs until it has used 0.1 s of the processor, so its wall time is twice that."""
    core = max(os.sched_getaffinity(0))
    spin = ("timeout", "60", "taskset", "-c", str(core), "sh", "-c", "while :; do :; done")
    with subprocess.Popen(spin) as neighbour:
        try:
            report, _ = lab.timed("--row", 0, "--core", core, BUSY=0.1)
        finally:
            neighbour.terminate()
    assert report.entry("graded")["ns"] == pytest.approx(0.1e9, rel=0.25)


def test_only_a_solution_gets_its_libraries(built, tmp_path):
    copy = tmp_path / "copy.c"
    shutil.copy(ROOT / "tests/data/labs/long/solutions/expert.c", copy)
    shutil.copytree(built.build, tmp_path / "build", symlinks=True)
    refused = built.make(SRC=copy, BUILD=tmp_path / "build")
    assert refused.returncode != 0 and "ns_get16" in refused.stderr


def test_a_handout_does_without_a_missing_library_but_grading_does_not(built, tmp_path):
    shutil.copytree(built.build, tmp_path / "build", symlinks=True)
    handout = Long(tmp_path, **built.settings | {"BUILD": tmp_path / "build"})
    succeed(handout.make("handout-lab", f"VECTOR_KINDS_{platform.machine()}=$(VECTORS)"))
    handout.settings["LAB"] = shutil.copytree(handout.build / "handout/lab", tmp_path / "long")
    succeed(handout.make())
    assert [entry["status"] for entry in handout.drive().entries("expert")] == ["ok"]
    built_lab.require_libraries(handout.build)

    stand_in = tmp_path / "long/solutions/expert.compiled"
    stand_in.write_text(stand_in.read_text().replace("-lresolv", "-lno_such_library"))
    succeed(handout.make())
    report = handout.drive()
    assert (report.statuses(), report.points()) == (["ok", "ok"], {"JOB": None})
    assert "-lno_such_library" in report.text
    with pytest.raises(CannotGoOn, match="-lno_such_library"):
        built_lab.require_libraries(handout.build)
