"""A new problem, added without touching the judge."""

import pytest
from lab import Lab, hand_in, needs

CODE = """
#include "tests/extension/halve.h"
void close_enough(float *v, int n) { while (n--) v[n] *= 0.5001f; }
void too_far(float *v, int n) { while (n--) v[n] *= 0.6f; }
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    return Lab(tmp_path_factory.mktemp("extended"), EXTRA_MODULES="tests/extension/module.mk")


def test_a_student_enters_it_with_one_row(extended):
    report = extended.judge(hand_in('HALVE_ROW(close_enough, "a"), HALVE_ROW(too_far, "b"),', CODE))
    close, far = report.entries()
    assert (close["problem"], close["status"], far["status"]) == ("HALVE", "ok", "wrong")
    assert close["figures"] == {"worst error": pytest.approx(2e-4, rel=0.01)}
    assert "worst error 0.0002" in report.text
    assert close["speedup"] == pytest.approx(report.entries("halves")[0]["cpe"] / close["cpe"])
    assert far["detail"].startswith("values[0]: expected ")


def test_its_own_rows_run_on_request(extended):
    assert extended.judge(hand_in()).entries("halves") == []
    report = extended.drive("--all")
    assert [(entry["status"], entry["detail"]) for entry in report.entries("halves")] == [
        ("ok", ""),
        ("skipped", "install libhalf"),
    ]


@pytest.mark.parametrize(
    "language", ["", pytest.param("__global__ void kernel() {}", marks=needs("nvcc"))]
)
def test_the_row_macro_checks_the_function_s_type(extended, language):
    def builds(function):
        source = hand_in(f'HALVE_ROW({function}, ""),', CODE + language)
        return extended.make(SRC=extended.write(source)).returncode == 0

    assert builds("too_far")
    assert not builds("columns")
