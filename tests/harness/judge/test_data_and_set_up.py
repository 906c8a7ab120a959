"""Constant arguments, from files or from .fill, and the set-up of a PREPARED_ROW."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from insight.explain import cachegrind
from insight.explain.program import Program
from insight.results.runs import Entry
from tests.support.confined import descendants
from tests.support.data_lab import SECRET, lookup_lab, save_table
from tests.support.lab import ENVIRONMENT, FEW_TABLES, HANDINS, ROOT, Lab, needs, run, succeed

SET_UPS = HANDINS / "set_ups.c"
CASES = ["made", "squares"]
LIMITS = {"PREPARE_SECONDS": 1, "PREPARE_MIB": 64}


@pytest.fixture(scope="module")
def lookup(lab, tmp_path_factory):
    folder = lookup_lab(tmp_path_factory.mktemp("data") / 'my "数据" lab')
    return Lab(lab.folder, LAB=folder, TABLES=FEW_TABLES)


@pytest.fixture(scope="module")
def report(lookup):
    return lookup.judge(SET_UPS, "--memory", 16, **LIMITS)


@pytest.fixture
def more_data(lookup):
    """The lab's folder. What a test adds to its data is removed afterwards."""
    yield (folder := lookup.settings["LAB"])
    for path in folder.glob("data/*"):
        if path.name != "squares":
            shutil.rmtree(path)


def entries(report, description):
    return [entry for entry in report.entries() if entry["description"] == description]


@pytest.mark.parametrize(
    ("description", "verdict", "status"),
    [
        ("copy", "ok", "ok"),
        ("no set-up", "ok", "ok"),
        ("slow", "ok", "ok"),
        ("keeps", "ok", "ok"),  # more than a call may use, which its calls are not charged for
        ("endless", "slow set-up", "timeout"),
        ("greedy", "huge set-up", "crashed"),
        ("writes", "set-up failed", "crashed"),
        ("writes in a call", "wrote to input", "crashed"),
        ("past the end", "out of bounds", "crashed"),
    ],
)
def test_each_row_gets_its_verdict_in_each_case(report, description, verdict, status):
    found = [(e["case"], e["verdict"], e["status"]) for e in entries(report, description)]
    assert found == [(case, verdict, status) for case in CASES]


def test_a_write_to_a_constant_is_located(report):
    assert all("table[5]" in entry["detail"] for entry in entries(report, "writes"))


def test_the_set_up_is_timed_apart_from_the_calls(report):
    for entry in entries(report, "slow"):
        assert entry["prepare_ns"] >= 120e6 > entry["ns"]
    assert [entry["prepare_ns"] for entry in entries(report, "no set-up")] == [None, None]


def test_the_report_shows_how_long_a_set_up_took(lookup):
    """With all the rows, their measured speeds would decide where that line is wrapped."""
    report = lookup.judge(SET_UPS, "--row", 3, **LIMITS)
    assert re.search(r"set-up.*row 3 [\d.]+ m?s", report.text, re.DOTALL)


def test_a_slow_set_up_runs_twice_for_a_case_on_the_same_constants(report):
    made, squares = (entry["printed"].splitlines() for entry in entries(report, "slow"))
    assert squares == [f"set-up {1023**2}"] * 2
    assert len(made) == 2 and made[0] == made[1]


def test_an_endless_set_up_is_waited_for_only_once(report):
    assert [entry["printed"] for entry in entries(report, "endless")] == ["set-up\n", ""]


def test_a_set_up_that_is_late_in_one_case_is_blamed_on_that_case(report):
    made, squares = entries(report, "late")
    assert made["detail"] == f"in the case squares at N = 4000: {squares['detail']}"


def test_a_set_up_finds_no_inputs_of_other_rows(report):
    for entry in entries(report, "peeks"):
        assert set(entry["printed"].splitlines()[:20]) == {"blank"}


def test_the_floor_of_a_problem_with_a_set_up_leaves_out_the_constants(report):
    assert {entry["bytes"] for entry in report.entries("floor")} == {4000 * 4}


def test_a_worker_without_a_judge_reads_the_data_and_runs_the_set_up(lookup, tmp_path):
    succeed(lookup.make(SRC=SET_UPS))
    worker = lookup.build / "workers/student"
    for options in ((), ("--heap",)):
        said = succeed(run(worker, "--row", 3, "--case", "squares", *options, cwd=tmp_path)).stdout
        assert said.splitlines() == [f"set-up {1023**2}", "row 3 (slow): ok"]
    made = [succeed(run(worker, "--row", 3, "--n", 301, "--seed", k)).stdout for k in (1, 2)]
    assert made[0] == made[1]
    result = run(worker, "--row", 7, "--heap")
    assert result.returncode == 1 and "table[5]" in result.stdout


@needs("valgrind")
def test_explain_counts_the_calls_and_not_the_set_up(lookup, report):
    """The expert's set-up works through 1024 elements, and a call at N = 1 through only one."""
    succeed(lookup.make(lookup.build / "cachegrind/workers/expert", SRC=SET_UPS))
    entry = Entry.from_json(report.entries("expert")[0] | {"n": 1, "elements": 1}, 1)
    profile = cachegrind.measure(Program(lookup.build / "cachegrind", "expert"), entry)
    assert 0 < profile.instructions() < 50


@needs("g++")
def test_a_set_up_in_cpp_may_be_a_lambda_and_may_throw(lookup):
    source = """#include <stdexcept>
        #include <vector>
        #include "lookup.h"
        static std::vector<int> copy;
        static void f(int n, const int *, const int *index, int *out)
        { for (int i = 0; i < n; i++) out[i] = copy[index[i]]; }
        static auto copies = [](int n, const int *t, const int *) { copy.assign(t, t + n); };
        static void throws(int, const int *, const int *) { throw std::runtime_error("no luck"); }
        table_row row_table[] = {PREPARED_LOOKUP(f, copies, "copies"),
                                 PREPARED_LOOKUP(f, throws, "throws"), END_OF_TABLE};"""
    report = lookup.judge(lookup.write(source, "mine.cpp"), "--case", "squares")
    assert report.entry("copies")["verdict"] == "ok"
    assert report.entry("throws")["verdict"] == "set-up failed"
    assert "no luck" in report.entry("throws")["detail"]


def test_a_set_up_must_keep_the_rules_too(lookup):
    source = """#include <stdlib.h>
        #include "lookup.h"
        static void f(int n, const int *table, const int *index, int *out)
        { for (int i = 0; i < n; i++) out[i] = table[index[i]]; }
        static void none(int n, const int *table, const int *index) {}
        static void assembly(int n, const int *table, const int *index) { __asm__("nop"); }
        static void named(int n, const int *table, const int *index) { srand(n); }
        struct table_row row_table[] = {PREPARED_LOOKUP(f, none, "none"),
            PREPARED_LOOKUP(f, assembly, "assembly"), PREPARED_LOOKUP(f, named, "named"),
            END_OF_TABLE};"""
    report = lookup.judge(source, "--case", "made", FORBID="assembly", FORBID_NAMES="srand")
    assert [entry["verdict"] for entry in report.entries()] == ["ok", *["breaks a rule"] * 2]


@pytest.mark.parametrize("case", ["hidden", "untimed"])
def test_a_secret_case_tells_only_its_verdict(lookup, more_data, case):
    save_table(more_data, f"secret/{case}", SECRET + np.arange(50))
    report = lookup.judge(HANDINS / "tells_secrets.c")
    last = {entry["description"]: entry for entry in report.entries() if entry["is_secret"]}
    verdicts = {
        **{"wrong": "wrong answer", "exits": "exited", "crashes": "crashed", "skips": "skipped"},
        **{"replies": "breaks a rule", "exits early": "set-up failed"},
        **({"prints": "ok"} if case == "hidden" else {}),
    }
    assert {name: entry["verdict"] for name, entry in last.items()} == verdicts
    assert len({entry["detail"] for entry in last.values() if entry["status"] != "ok"}) == 1
    assert all(entry["printed"] == "" for entry in report.entries())
    assert f"case {case}" in report.text and report.points() == {"LOOKUP": 0}
    for text in (str(SECRET // 100), f"{SECRET:x}", f"exit({SECRET % 256})"):
        assert text not in report.text + json.dumps(report.entries())


def test_a_lab_that_finds_no_data_sets_is_told_where_they_go(lookup, more_data):
    problems, squares = more_data / "problems.c", more_data / "data/squares"
    text = problems.read_text()
    problems.write_text(re.sub(r'.*add_case\("made".*', "", text))
    hidden = squares.rename(squares.with_name(".squares"))
    try:
        result = lookup.make("-s", "describe")
    finally:
        hidden.rename(squares)
        problems.write_text(text)
    assert result.returncode == 2 and "it finds no data" in result.stderr, result.stderr


def shared_kib(pid):
    """The process's share of all the shared memory that it maps."""
    try:
        text = Path(f"/proc/{pid}/smaps_rollup").read_text()
    except OSError:
        return 0
    return sum(map(int, re.findall(r"Pss_(?:Shmem|Anon): +(\d+)", text)))


def test_a_data_set_is_held_once_and_counts_against_no_row(lookup, more_data):
    save_table(more_data, "large", np.arange(16 << 20))
    source = (more_data / "lookup.c").read_text()
    rows = source.replace("END_OF_TABLE", 'LOOKUP(slowly, "again"), ' * 5 + "END_OF_TABLE")
    succeed(lookup.make(SRC=lookup.write(rows)))
    options = ("--case", "large", "--memory", "16", "--seconds", "0.3")
    totals = []
    with subprocess.Popen([lookup.driver, *options], stdout=subprocess.DEVNULL) as driver:
        while driver.poll() is None:
            workers = descendants(driver.pid)
            totals.append((len(workers), sum(map(shared_kib, [driver.pid, *workers]))))
            time.sleep(0.02)
    assert driver.returncode == 0
    workers, kib = max(totals)
    assert workers >= 8 and kib < 2 * (64 << 10)


def read_lab(folder, cache, tools=None):
    path = f"{tools}:{ENVIRONMENT['PATH']}" if tools else ENVIRONMENT["PATH"]
    environment = ENVIRONMENT | {"XDG_CACHE_HOME": str(cache), "PATH": path}
    lines = succeed(run("sh", ROOT / "mk/lab/read-lab.sh", folder, env=environment)).stdout
    return dict(line.split("=", 1) for line in lines.splitlines())


def test_data_counts_in_the_hash_and_is_hashed_only_when_it_changes(tmp_path):
    folder = lookup_lab(tmp_path / "lookup")
    (tools := tmp_path / "tools").mkdir()
    (tools / "sha256sum").write_text(
        f'#!/bin/sh\nreadlink /proc/$$/fd/0 >>{tools}/read\necho "$@" >>{tools}/read\n'
        f'exec {shutil.which("sha256sum")} "$@"'
    )
    (tools / "sha256sum").chmod(0o755)

    def hash_now():
        return read_lab(folder, tmp_path / "cache", tools)["LAB_HASH"]

    without = hash_now()
    large = save_table(folder, "secret/large", np.zeros(1 << 19))
    first = hash_now()
    assert without != first == hash_now()
    assert (tools / "read").read_text().count("large/table.npy") == 1

    times = large.stat()
    save_table(folder, "secret/large", np.ones(1 << 19))
    os.utime(large, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert hash_now() not in (first, without)
    copy = shutil.copytree(folder, tmp_path / "elsewhere")
    assert read_lab(copy, "/dev/null/unwritable")["LAB_HASH"] == hash_now()


def test_too_much_data_is_refused_unread(tmp_path):
    folder = lookup_lab(tmp_path / "lookup")
    with (folder / "data/huge.npy").open("wb") as file:
        file.truncate(1 << 40)
    assert "the limit is 4096" in read_lab(folder, tmp_path)["OBJECTION"]


def test_a_lab_that_uses_no_data_keeps_its_hash_and_its_files(tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/labs/shapes", tmp_path / "shapes")
    before = read_lab(folder, tmp_path)
    save_table(folder, "notes", [1])
    assert read_lab(folder, tmp_path) == before and not before["LAB_DATA"]
