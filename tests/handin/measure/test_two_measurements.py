"""A total rests on two measurements that agree. A stand-in takes the place of the built lab."""

import copy
import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest

from handin.intake.sources import Sources
from handin.measure import jobs, schedule
from handin.results.result import Result
from tests.support.classroom import RELEASED, version
from tests.support.lab import run, succeed

POLICY = "cuda = false\nseconds = 0.02\nremeasure = 1\n"
NOISY, NOISY_AND_WRONG, NOISY_AND_TIMED_OUT = "noisy", "noisy and wrong", "noisy and timed out"
RANGES = {NOISY: (0, 50, 100), NOISY_AND_WRONG: (0, 0, 0), NOISY_AND_TIMED_OUT: (0, 0, 0)}


class StandIn:
    """Gives each student the next of the points that a test has listed for them."""

    def __init__(self, sample):
        self.sample, self.example = sample, sample.report
        self.fast_cores, self.no_cuda, self.layers = {0, 1}, "no GPU", {"missing": []}
        self.points, self.calls = {}, []
        self.reach_of = {}  # how far noise could move certain points, where that is not 10

    def warm_up(self, cores):
        pass

    def measure(self, student, sources, cores, seed, seconds):
        self.calls.append((student, cores[0], seconds))
        points, report = self.points[student].pop(0), copy.deepcopy(self.sample.report)
        report |= {"noisy": points in RANGES, "lab_hash": self.policy.lab.hash}
        if points == NOISY_AND_TIMED_OUT:
            own_row = next(entry for entry in report["entries"] if entry["source"] == "student")
            own_row["status"] = "timeout"
        low, points, high = RANGES.get(points, [points] * 3)
        for name in ("COL", "ROWCOL"):
            report["scores"][name] |= {"points": points, "points_low": low, "points_high": high}
            report["scores"][name]["noise_could_move"] = self.reach_of.get(points, 10)
        own = {"id": student, "sources_sha256": sources.sha256, "policy": self.policy}
        return replace(self.sample, **own, report=report, others=[], tries=1, as_stored={})


@pytest.fixture
def stand_in(course, monkeypatch):
    succeed(run("tar", "-xf", RELEASED / "2.0/class/results.tar.gz", cwd=course.folder))
    lab = StandIn(Result.load(course.folder / "results/students/user1/result.json"))

    @contextmanager
    def built(policy, site):
        lab.policy = policy
        yield lab

    monkeypatch.setattr(schedule, "built", built)
    monkeypatch.setattr(jobs, "physical_cores", lambda among: [1, 0])
    course.set_policy(POLICY)
    return lab


def grade(course, lab, *options, **points):
    """Returns the exit code and the totals. Every listed measurement must be used."""
    lab.points = {student[1:]: list(each) for student, each in points.items()}
    course.receive({f"rowcol_{student}.c": version(student) for student in lab.points})
    code = course.grade_here(*options)
    assert not any(lab.points.values())
    return code, course.totals()


@pytest.mark.parametrize(
    ("measured", "total"),
    [
        ([70, 72], "72.0"),
        ([70, 72.1, 69], "69.0"),
        ([60, 70, 71], "71.0"),
        ([NOISY, 70, 71], "71.0"),
        ([70, NOISY, 71], "71.0"),
        ([60, 70, 80], ""),
        ([50, NOISY, NOISY], ""),
        ([NOISY, NOISY], ""),
    ],
)
def test_which_measurements_give_a_total(course, stand_in, measured, total):
    assert grade(course, stand_in, s101=measured) == (0 if total else 1, {"101": total})


def test_a_later_run_confirms_a_total_that_was_held(course, stand_in):
    grade(course, stand_in, s101=[60, 70, 80])
    assert course.grades("status") == {"101": ("held",)}
    assert "until two timings agree" in course.feedback("101")
    assert grade(course, stand_in, s101=[61]) == (0, {"101": "61.0"})
    assert grade(course, stand_in, s101=[]) == (0, {"101": "61.0"})


def test_the_two_share_the_time_and_are_taken_apart_on_different_cores(course, stand_in):
    grade(course, stand_in, s101=[70, 70], s102=[50, 60, 60])
    first, second = [("101", 1, 0.01), ("102", 1, 0.01)], [("101", 0, 0.01), ("102", 0, 0.01)]
    assert stand_in.calls == [*first, *second, ("102", 1, 0.02)]


def test_one_is_enough_where_noise_could_not_move_the_total(course, stand_in):
    stand_in.reach_of = {100: 2}
    assert grade(course, stand_in, s101=[100]) == (0, {"101": "100.0"})


def test_a_measurement_that_noise_could_not_move_does_not_overrule_another(course, stand_in):
    stand_in.reach_of = {0: 0}  # as when the compiler runs out of time on a busy machine
    assert grade(course, stand_in, s101=[90, 0, 90]) == (0, {"101": "90.0"})


def test_noise_is_no_reason_to_measure_a_wrong_hand_in_again(course, stand_in):
    stand_in.reach_of = {0: 0}
    assert grade(course, stand_in, s101=[NOISY_AND_WRONG]) == (0, {"101": "0.0"})
    assert "noisy" not in (course.out / "grades.csv").read_text()


def test_a_timeout_on_a_busy_machine_is_measured_again(course, stand_in):
    stand_in.reach_of = {0: 0}
    assert grade(course, stand_in, s101=[NOISY_AND_TIMED_OUT, 20, 20]) == (0, {"101": "20.0"})


def test_a_noisy_result_that_lacks_a_score_has_a_limited_number_of_tries(course, stand_in):
    course.set_policy("seconds = 0.02\nremeasure = 1\n[weights]\nCOL_CUDA = 1\n")
    assert grade(course, stand_in, s101=[NOISY, NOISY])[1] == {"101": ""}


@pytest.mark.parametrize(("measured", "is_held"), [([70, 71], False), ([60, 70], True)])
def test_an_autograder_that_is_out_of_time_still_takes_two(stand_in, measured, is_held):
    stand_in.policy = replace(stand_in.sample.policy, seconds=0.02)
    stand_in.points = {"101": measured}
    result = jobs.measure_one("101", Sources(RELEASED, "", ()), stand_in, last_start=0)
    assert (result.tries, result.is_unconfirmed(stand_in.policy)) == (2, is_held)


def test_one_is_enough_only_while_noise_is_accepted(course, stand_in):
    course.set_policy(POLICY + "accept_noisy = true")
    assert grade(course, stand_in, s101=[70]) == (0, {"101": "70.0"})
    course.set_policy(POLICY)
    assert grade(course, stand_in, s101=[71]) == (0, {"101": "71.0"})


def take_released_class(course):
    """The class that version 2.0 graded, without its marks. Its lab has changed since."""
    shutil.move(course.folder / "results", course.out)
    (course.out / "corrections.csv").unlink()
    shutil.rmtree(course.out / "repairs")
    shutil.unpack_archive(RELEASED / "2.0/class/download.zip", course.download)
    for path in course.download.glob("*_user[34]_*"):
        path.unlink()
    for student in ("user3", "user4", "user5", "user6"):
        shutil.rmtree(course.out / "students" / student)
    course.set_policy("cuda = false\nseconds = 2\n")


def test_a_new_hand_in_after_an_upgrade_has_the_whole_class_measured(
    course, stand_in, monkeypatch, capsys
):
    monkeypatch.setattr(jobs, "_wait_until", lambda moment: None)
    take_released_class(course)
    before = course.result("user1")
    assert (course.grade_here(), course.totals()) == (0, {"user1": "70.0", "user2": "69.95"})

    stand_in.points = {student: [80, 80] for student in ("user1", "user2", "user7")}
    course.receive({"Lab 4_user7_attempt_2027-03-01-10-00-00_rowcol.c": version(7)})
    assert (course.grade_here(), set(course.totals().values())) == (0, {"80.0"})
    assert "so these are measured again" in " ".join(capsys.readouterr().out.split())
    (kept,) = course.out.glob("students/user1/earlier/*.json")
    assert Result.load(kept).report["scores"] == before["scores"]


def test_a_curve_that_was_tried_goes_away_with_its_key(course, stand_in):
    take_released_class(course)
    usual = (course.folder / "course.toml").read_text()
    totals = []
    for key in ("", 'curve = "classic"\n', ""):
        course.set_policy(key + usual)
        assert course.grade_here() == 0
        totals.append(course.totals())
    assert totals[0] == totals[2] != totals[1]
