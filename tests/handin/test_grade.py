"""`rowcol-handin grade` and `appeal`, from the command line."""

import json
import os
import platform
import re
import subprocess
import threading
import time
from dataclasses import replace
from unittest.mock import Mock

import openpyxl
import pytest

from handin.common import commands, disk
from handin.measure import built_lab, jobs
from tests.support.classroom import (
    BROKEN,
    COMMAND,
    HANGS,
    QUICK,
    RIGHT,
    STARTER,
    WRONG,
    Course,
    files_in,
    lay_out,
    read_csv,
    version,
    zipped,
)
from tests.support.lab import ENVIRONMENT, HANDINS, ROOT, hand_in, needs, run, succeed


def stored(course):
    return {path: path.read_bytes() for path in course.out.glob("students/*/result.json")}


def judging(command):
    """The text of the hand-in that a command runs the driver on."""
    if "--handin" not in command:
        return ""
    table = command[command.index("--handin") + 1].with_name("sources") / "rowcol.c"
    return table.read_text().replace(STARTER, "")  # The starter is only for warming up.


def edit_report(command, **changes):
    path = command[command.index("--json") + 1]
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def set_noise(command, is_noisy):
    """Noise counts only if it could move the points, so a noisy report also gets a range."""
    scores = json.loads(command[command.index("--json") + 1].read_text())["scores"]
    if is_noisy:
        scores["COL"]["points_low"] -= 1
    edit_report(command, noisy=is_noisy, scores=scores)


def test_a_class_from_canvas_to_the_upload(course):
    export = (
        "Student,ID,SIS User ID,SIS Login ID,Section,rowcol lab (9)\r\n"
        "    Points Possible,,,,,20.00\r\n"
        '"Doe, Jane",1,001,a,S,{}\r\n张三,2,002,b,S,{}\r\n=1+1,3,003,c,S,{}\r\n'
        "D,4,004,d,S,{}\r\nE,5,005,e,S,\r\nF,6,006,f,S,{}\r\nAbsent,7,007,g,S,\r\n"
    )
    (roster := course.folder / "export.csv").write_bytes(export.format(*[""] * 5).encode())
    files = {
        "doejane_LATE_1_11_rowcol-1.c": STARTER,
        "张三_2_12_作业.zip": zipped({"实验/ROWCOL.C": ("// 张三\n" + WRONG).encode("gbk")}),
        "c_3_13_rowcol.c": BROKEN,
        "d_4_14_rowcol.c": HANGS,
        "e_5_15_a.zip": zipped({"../=cmd.c": RIGHT}),
        "f_6_16_rowcol.c": '#include "my text.h"\n' + hand_in("{columns, COL, TEXT},"),
        "f_6_17_my text.h": '#define TEXT "\\033[2J"\n#warning \x1b[2J\n',
        "f_6_18_rowcol.h": "#error the student's own",
        "doejane_LATE_1_20_scratch.cu": "not\0text",
        "f_6_19_Makefile": "$(error the student's own)",
        "=SUM(A1) \x1b[2J [bold].c": RIGHT,
    }
    course.download = course.folder / "submissions.zip"
    course.download.write_bytes(zipped(files))
    course.set_policy(QUICK + "[late]\npercent_per_day = 10\nmost_percent = 10\n")
    said = succeed(run(*course.command("--roster", roster, "--jobs", "2"))).stdout

    assert course.grades("status", "col_points", "rowcol_points", "total") == {
        "1": ("ok", "100.0", "100.0", "90.0"),
        "2": ("wrong", "0.0", "100.0", "50.0"),
        "3": ("compile_error", "0.0", "0.0", "0.0"),
        "4": ("timeout", "0.0", "0.0", "0.0"),
        "5": ("refused", "", "", ""),
        "6": ("no_row", "100.0", "0.0", "50.0"),
        "7": ("missing", "", "", ""),
    }
    upload = export.format("18.00", "10.00", "0.00", "0.00", "10.00")
    assert (course.out / "upload.csv").read_bytes() == upload.encode()
    for words in ("Measured 5 of 5", "handed in nothing:\n  7 Absent", "points outside", "[bold]"):
        assert words in said

    assert "do not compile; their feedback says why:\n  3 =1+1" in said
    assert re.search(r"rowcol\.c:\d+:\d+: error", course.feedback("3"))
    assert "CUDA file was therefore left out" in course.feedback("1")
    assert "1 day late, which costs 10%" in course.feedback("1")
    assert f'ARGS="--row 0 --seed {course.result("2")["seed"]}"' in course.feedback("2")
    assert "\x1b" not in said + course.feedback("6")
    result = course.result("1")
    assert (result["schema"], result["handin"]["policy"]["n"], result["n"]) == (1, 64, 64)
    assert result["machine"]["cpu"] and result["confinement"]["missing"] == []
    assert result["machine"]["cpu"] in course.feedback("1")

    cells = [c for row in openpyxl.load_workbook(course.out / "grades.xlsx").active for c in row]
    assert "'=1+1" in [cell.value for cell in cells]
    assert all(cell.data_type != "f" for cell in cells)
    rows = read_csv(course.out / "grades.csv") + read_csv(course.out / "unused.csv")
    assert not [text for row in rows for text in row.values() if text.startswith(tuple("=+-@"))]
    assert len(read_csv(course.out / "unused.csv")) == 4


def test_only_what_changed_is_graded_again_and_corrections_survive(course):
    course.receive({"rowcol_01.c": RIGHT, "rowcol_02.c": WRONG})
    succeed(course.grade())
    first = stored(course)
    with (course.out / "corrections.csv").open("a") as file:
        file.write("2,,5,2,,=by mail\n")
    assert (course.grade_here(), course.measured) == (0, set())
    assert stored(course) == first
    assert course.grades("total", "correction")["02"] == ("55.0", "'=by mail")

    course.set_policy(QUICK + "[late]\npercent_per_day = 10\n[weights]\nCOL = 3\n")
    assert (course.grade_here(), course.measured) == (0, set())
    assert course.grades("total") == {"01": ("100.0",), "02": ("25.0",)}
    assert course.result("02")["handin"]["policy"]["weights"]["COL"] == 3

    course.receive({"rowcol_02.c": version(2)})
    assert (course.grade_here(), course.measured) == (0, {"02"})
    assert course.grades("total")["02"] == ("85.0",)
    assert "reason: =by mail" in course.feedback("02")
    assert len(list(course.out.glob("students/02/earlier/*.json"))) == 1

    course.set_policy("curve = 'classic'" + QUICK)
    (course.download / "rowcol_01.c").unlink()
    assert "delete students/ID to drop one:\n  01" in course.grade().stdout
    assert course.grades("total") == {"01": ("120.0",), "02": ("125.0",)}

    course.receive({"rowcol_02.c": WRONG}).set_policy("curve = 'ladder'" + QUICK)
    assert (course.grade_here(), course.measured) == (0, set())
    path = course.out / "students/02/result.json"
    assert path.read_bytes() == first[path]


def test_a_killed_grading_resumes(course):
    course.receive({f"rowcol_{i}.c": version(i) for i in range(6)})
    environment = {**ENVIRONMENT, "TMPDIR": str(course.folder)}
    with subprocess.Popen(course.command(), cwd=ROOT, env=environment) as grading:
        while len(stored(course)) < 2 and grading.poll() is None:
            time.sleep(0.02)
        grading.kill()
    before = stored(course)
    assert 2 <= len(before) < 6
    assert list(course.folder.glob("handin-scratch-*"))
    assert (
        f"{6 - len(before)} to measure" in succeed(run(*course.command(), env=environment)).stdout
    )
    assert before.items() < stored(course).items()
    assert course.grades("total") == {str(i): ("100.0",) for i in range(6)}
    assert not list(course.folder.glob("handin-scratch-*"))


@pytest.mark.really_measures
def test_noise_is_measured_again_and_a_fault_is_never_a_zero(course, monkeypatch, capsys):
    noisy_runs, order = {"once": 1, "always": 99, "never": 0, "fault": 0}, []
    cores = []

    def meddle(*command, **options):
        name = next((name for name in noisy_runs if f"/* {name} */" in judging(command)), None)
        order.extend([name] if name else [])
        cores.extend([command[command.index("--start-core") + 1]] if name else [])
        if name == "fault" and order.count(name) == 1:
            raise commands.Fault("the disk is full")
        output = commands.run(*command, **options)
        if name:
            set_noise(command, order.count(name) <= noisy_runs[name])
        return output

    monkeypatch.setattr(built_lab, "run", meddle)
    course.set_policy(QUICK.replace("remeasure = 0", "remeasure = 2"))
    course.receive({f"rowcol_{name}.c": version(name) for name in noisy_runs})
    assert course.grade_here() == 1
    assert order == ["always", "fault", "never", "once", "always", "once", "always"]
    spare = jobs.physical_cores()
    assert cores == [spare[tries_before % len(spare)] for tries_before in (0, 0, 0, 0, 1, 1, 2)]
    same = "rowcol.c has the same code as that of"
    assert course.grades("status", "total", "notes") == {
        "always": ("ok", "100.0", f"still noisy at try 3; {same} fault, never, once"),
        "fault": ("harness_fault", "", f"the disk is full; {same} always, never, once"),
        "never": ("ok", "100.0", f"{same} always, fault, once"),
        "once": ("ok", "100.0", f"{same} always, fault, never"),
    }
    assert "The harness failed; the same command tries them again" in capsys.readouterr().out
    assert course.grade_here() == 0
    assert order[7:] == ["fault"]
    assert course.grades("total")["fault"] == ("100.0",)


@pytest.mark.really_measures
def test_jobs_have_their_own_cores_and_take_turns_at_the_gpu(course, monkeypatch, capsys):
    cores, on_gpu, crowds = {}, [], []
    warm_up = built_lab.Lab.warm_up

    def with_a_gpu(self, share):
        self.no_cuda = ""
        warm_up(self, share)

    def meddle(*command, **options):
        if "cores" in options:
            cores.setdefault(threading.get_ident(), set()).update(options["cores"])
        if not (text := judging(command)):
            return commands.run(*command, **options).replace('"cuda": false', '"cuda": true')
        on_gpu.append(text)
        output = commands.run(*command, **options)
        crowds.append(len(on_gpu))
        on_gpu.remove(text)
        return output

    monkeypatch.setattr(built_lab.Lab, "warm_up", with_a_gpu)
    monkeypatch.setattr(built_lab, "run", meddle)
    course.receive({f"rowcol_{i}.c": version(i) for i in range(4)})
    assert course.grade_here("--jobs", "999") == 0
    assert sorted(map(list, cores.values())) == sorted([core] for core in jobs.physical_cores()[:4])
    assert crowds == [1] * 4
    said = capsys.readouterr().out
    assert "no more physical cores" in said


@pytest.mark.parametrize(("weight", "count"), [(1, 1), (0, 2)])
def test_nothing_of_ours_runs_beside_a_measurement_where_cuda_counts(
    course, monkeypatch, weight, count
):
    seen = []

    def measure_all(orders, lab, store, shares, advance):
        """Another task on this node, or an appeal, asks for the same lock before it builds."""
        try:
            with disk.locked(store.locks / f"node@{platform.node()}", wait=False):
                seen.append((len(shares), "free"))
        except BlockingIOError:
            seen.append((len(shares), "taken"))

    monkeypatch.setattr(jobs, "physical_cores", lambda _: [0, 1])
    monkeypatch.setattr(jobs, "measure_all", measure_all)
    lab = Mock(layers={"missing": []}, teams=None)
    monkeypatch.setattr(built_lab, "Lab", Mock(return_value=lab))
    course.set_policy(f"[weights]\nROWCOL_CUDA = {weight}")
    course.receive({"rowcol_1.c": RIGHT}).grade_here("--jobs", 2)
    assert seen == [(count, "taken" if weight else "free")]


@pytest.mark.really_measures
def test_any_folder_will_do_for_the_build(course):
    course.build = course.folder / "my #1 $build"
    others = {"about.txt": "n: 1", "kit.txt": "", "lab/notes.txt": "mine", "stamps/tables": ""}
    before = files_in(lay_out(course.build, others))
    stale = lay_out(course.build / f"lab-{'0' * 16}", {"stamps/tables": ""})
    succeed(course.receive({"rowcol_1.c": WRONG}).grade())
    assert course.totals() == {"1": "50.0"}
    assert "Repeat it:  ./driver --row 0" in course.result("1")["handin"]["table"]
    assert before.items() < files_in(course.build).items() and not stale.exists()


def test_threads_of_one_core_count_once(tmp_path, monkeypatch):
    for cpu, siblings in enumerate(["0,2", "1,3", "0,2", "1,3", "4"]):
        disk.write(tmp_path / f"cpu{cpu}/topology/thread_siblings_list", siblings.encode())
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3})
    assert jobs.physical_cores(cpus=tmp_path) == [1, 0]
    assert jobs.physical_cores({0, 2}, tmp_path) == [0]


def test_a_missing_layer_stops_grading_unless_told_to_go_on(course, without):
    course.receive({"rowcol_1.c": RIGHT})
    stopped = run(without, "landlock", *course.command())
    assert (stopped.returncode, stored(course)) == (2, {})
    assert re.search("lacks Landlock.*\nTo grade all the same, add --unconfined", stopped.stderr)
    assert (
        "lacks Landlock"
        in succeed(run(without, "landlock", *course.command("--unconfined"))).stdout
    )
    assert course.result("1")["confinement"]["missing"] == ["landlock"]


@pytest.mark.really_measures
def test_a_row_for_a_librarys_problem_is_measured_too(course):
    code = """#include "aurora_ext/lab/rows.h"
        static void sums(const float *a, size_t rows, size_t cols, float *out) {
            for (int j = 0; j < N; j++) {
                double sum = 0;
                for (int i = 0; i < N; i++) sum += a[i + j * N];
                out[j] = sum;
            }
        }"""
    table = hand_in('{columns, COL, "mine"}, AURORA_ROW(SUM_COL, sums, "extra"),', code)
    succeed(course.receive({"rowcol_1.c": table}).grade())
    assert re.search(r"extra +ok", course.feedback("1"))


@pytest.mark.really_measures
def test_a_hand_in_cannot_include_another_or_the_grades(course):
    course.receive({"rowcol_1.c": RIGHT, "rowcol_2.c": f'#include "{course.download}/rowcol_1.c"'})
    course.receive({"rowcol_3.c": f'#include "{course.out}/corrections.csv"\n{RIGHT}'})
    succeed(course.grade())
    assert course.grades("total") == {"1": ("100.0",), "2": ("0.0",), "3": ("0.0",)}
    assert "waive_late" not in course.feedback("3")


@pytest.mark.really_measures
def test_an_appeal_needs_only_the_results(course):
    succeed(course.receive({"rowcol_007.c": WRONG}).grade())
    graded = course.result("007")
    (course.download / "rowcol_007.c").unlink()
    command = (*COMMAND, "appeal", course.out, "007", "--build", course.build)
    assert re.search(r"Earned +50\.00 +50\.00", succeed(run(*command)).stdout)
    (again,) = [json.loads(p.read_bytes()) for p in course.out.glob("students/007/appeals/*.json")]
    assert (again["seed"], again["n"]) == (graded["seed"], 64)
    assert again["entries"][0]["detail"] == graded["entries"][0]["detail"] != ""
    assert course.result("007") == graded

    next(course.out.glob("students/007/sources/*/rowcol.c")).write_text(RIGHT)
    assert "have changed since they were graded" in run(*command).stderr


def test_a_result_in_the_first_format_opens_whole(tmp_path):
    first = ROOT / "tests/data/handins/result-format-1.json"
    built_lab.Result.load(first).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(first.read_bytes())


def test_without_a_gpu_a_cuda_course_has_no_totals_yet(course):
    policy = QUICK.replace("cuda = false", "") + "[weights]\nCOL_CUDA = 1\n"
    course.receive({"rowcol_1.c": STARTER, "rowcol_2.c": BROKEN}).set_policy(policy)
    (tools := course.folder / "bin").mkdir()
    (tools / "nvidia-smi").symlink_to("/bin/false")
    environment = {**ENVIRONMENT, "PATH": f"{tools}:{ENVIRONMENT['PATH']}"}
    assert "grade again on one that can" in succeed(run(*course.command(), env=environment)).stdout
    assert course.grades("status", "col_points", "col_cuda_points", "total") == {
        "1": ("skipped", "100.0", "", ""),
        "2": ("compile_error", "0.0", "", ""),
    }
    result = built_lab.Result.load(course.out / "students/1/result.json")
    assert jobs.is_settled(result, result.policy, no_cuda=result.no_cuda)
    assert not jobs.is_settled(result, result.policy, no_cuda="")
    assert jobs.is_settled(
        result, replace(result.policy, weights=built_lab.Policy().weights), no_cuda=""
    )


@pytest.mark.gpu
def test_cuda_hand_ins_on_the_gpu(tmp_path):
    fixed = "COL_CUDA = { cref = 1e6, cbest = 1e5 }\nROWCOL_CUDA = { cref = 1e6, cbest = 1e5 }\n"
    policy = QUICK.replace("cuda = false", "").partition("[limits]")[0] + fixed
    course = Course(
        tmp_path, tmp_path / "build", policy + "[weights]\nCOL_CUDA = 1\nROWCOL_CUDA = 1"
    )
    kernels = (ROOT / "labs/rowcol/rowcol_cuda.cu").read_text()
    cudas = {1: kernels, 2: kernels.replace("cells[i * N + j];", "1;", 1), 3: kernels + "oops"}
    for student, text in cudas.items():
        course.receive({f"rowcol_{student}.c": STARTER, f"rowcol_cuda_{student}.cu": text})
    course.receive({"rowcol_4.c": (HANDINS / "cuda_in_c.c").read_bytes(), "rowcol_5.c": RIGHT})
    succeed(course.receive({"rowcol_6.c": STARTER, "rowcol_7.c": BROKEN}).grade("--jobs", "4"))
    assert course.grades("status", "total") == {
        "1": ("ok", "100.0"),
        "2": ("wrong", "75.0"),
        "3": ("no_row", "50.0"),
        "4": ("ok", "100.0"),
        "5": ("no_row", "50.0"),
        "6": ("no_row", "50.0"),
        "7": ("compile_error", "0.0"),
    }
    assert "oops" in course.feedback("3")
    assert course.result("1")["machine"]["gpu"] in (course.out / "class.html").read_text()
    assert "0 to measure" in succeed(course.grade()).stdout


@pytest.mark.parametrize(
    ("files", "options", "says"),
    [
        ({}, (), "holds no hand-in"),
        ({"rowcol.c": RIGHT}, (), "unused.csv says why"),
        ({"rowcol_1.c": RIGHT}, ("--roster", "nowhere.csv"), "nowhere.csv: No such file"),
        ({"rowcol_1.c": RIGHT}, ("--jobs", "0"), "not a whole number above 0"),
        ({"rowcol_1.c": RIGHT}, ("--column", "x"), "given with --roster"),
    ],
)
def test_bad_requests_are_refused_before_any_grading(course, files, options, says):
    result = course.receive(files).grade(*options)
    assert (result.returncode, stored(course)) == (2, {})
    assert says in result.stderr


def test_two_gradings_do_not_share_a_folder(course):
    with disk.locked(course.out / ".locks/grade"):
        assert "another grading" in course.receive({"rowcol_1.c": RIGHT}).grade().stderr


@needs(str(ROOT / ".venv/bin/rowcol-handin"))
def test_make_grade(course):
    course.receive({"rowcol_1.c": RIGHT})
    options = f"ARGS=--course {course.folder}/course.toml --build {course.build}"
    succeed(run("make", "grade", f"IN={course.download}", f"OUT={course.out}", options, "N=8"))
    assert course.result("1")["n"] == 64
    assert "make grade IN=download OUT=results" in run("make", "grade").stderr
