"""CUDA. Without a GPU it is still all compiled."""

import pytest
from lab import ENTRIES, HANDINS, ROOT, needs, run, succeed

pytestmark = needs("nvcc")


@pytest.fixture(scope="module")
def kernels(cuda_lab):
    program = cuda_lab.build / "tests/unit/gpu_kernels"
    succeed(cuda_lab.make(program))
    return program


@pytest.fixture(scope="module")
def broken(cuda_lab):
    return cuda_lab.judge(
        ENTRIES / "gpu.cu", "--only", "student", "--timeout", "3", "--seconds", "1"
    )


def test_all_cuda_compiles_without_a_warning(cuda_lab, kernels):
    assert succeed(cuda_lab.make("all", cuda_lab.build / "bench/gpu.so")).stderr == ""
    assert succeed(cuda_lab.make(SRC=ENTRIES / "gpu.cu")).stderr == ""
    assert succeed(cuda_lab.make(CUDA_SRC=ROOT / "bench/halfway.cu")).stderr == ""


def test_a_forced_build_skips_its_cuda_rows_when_there_is_no_gpu(cuda_lab):
    succeed(cuda_lab.make())
    report = cuda_lab.drive(launcher=["env", "CUDA_VISIBLE_DEVICES="])
    assert (report.code, report.statuses()) == (0, ["ok", "ok", "skipped", "skipped"])
    assert "no usable GPU" in report.entries()[2]["detail"]
    assert report.points()["COL_CUDA"] is None


@pytest.mark.gpu
def test_the_expert_and_floor_are_right_at_every_edge(kernels):
    sizes = [*range(1, 20), 127, 128, 129, 508, 511, 512, 513, 516, 4100, 1000, 8191, 12000, 5]
    succeed(run(kernels, *sizes))


@pytest.mark.gpu
@needs("compute-sanitizer")
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_the_expert_and_floor_are_clean(kernels, tool):
    succeed(run("compute-sanitizer", "--tool", tool, "--error-exitcode", "1", kernels, 3, 513, 516))


@pytest.mark.gpu
@pytest.mark.parametrize(("n", "cache"), [(512, "warm"), (333, "cold")])
def test_the_starter_and_every_yardstick_run(cuda_lab, n, cache):
    cuda = ROOT / "rowcol_cuda.cu"
    report = cuda_lab.judge(ROOT / "rowcol.c", "--all", "--cache", cache, CUDA_SRC=cuda, N=n)
    assert report.code == 0
    assert {entry["status"] for entry in report.json["entries"]} == {"ok"}
    assert [entry["device"] for entry in report.entries()] == ["cpu", "cpu", "cuda", "cuda"]
    assert len(report.entries("expert")) == len(report.entries("floor")) == 6
    assert None not in report.points().values()
    assert report.json["machine"]["gpu"] in report.text


@pytest.mark.gpu
def test_the_benchmarks_hand_in_is_right(cuda_lab):
    cuda = ROOT / "bench/halfway.cu"
    report = cuda_lab.judge(ROOT / "rowcol.c", "--only", "student", CUDA_SRC=cuda, N=333)
    assert (report.code, report.statuses()) == (0, ["ok"] * 4)


@pytest.mark.gpu
def test_cuda_in_a_c_file(cuda_lab):
    report = cuda_lab.judge(HANDINS / "cuda_in_c.c", "--only", "student")
    assert (report.code, report.statuses()) == (0, ["ok"] * 4)
    assert [score["index"] for score in report.json["scores"].values()] == [2, 3, 0, 1]


@pytest.mark.gpu
def test_a_missing_cuda_row_scores_zero_where_cuda_runs(cuda_lab):
    report = cuda_lab.judge(ROOT / "rowcol.c", "--only", "student")
    assert "CUDA_SRC" in report.entries()[2]["detail"]
    assert report.points()["COL_CUDA"] == 0


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("row", "device", "verdict", "says"),
    [
        ("on cpu", "cpu", "ok", ""),
        ("bad address", "cuda", "CUDA error", "cudaErrorIllegalAddress"),
        ("bad launch", "cuda", "CUDA error", "cudaErrorInvalid"),
        ("uploads once", "cuda", "wrong answer", "stale answer"),
        ("endless kernel", "cuda", "timeout", "did not return"),
        ("turns to gpu late", "cuda", "ok", ""),
        ("on device", "cuda", "ok", ""),
    ],
)
def test_verdicts(broken, row, device, verdict, says):
    entry = broken.entry(row)
    assert (entry["device"], entry["verdict"]) == (device, verdict)
    assert says in entry["detail"]


@pytest.mark.gpu
def test_work_left_pending_is_timed(broken):
    assert broken.entry("leaves work pending")["ns"] > 4.9e6  # its kernel waits for 5e6


@pytest.mark.gpu
@needs("compute-sanitizer")
def test_sanitize_points_at_the_kernel_s_line(cuda_lab):
    text = (ROOT / "rowcol_cuda.cu").read_text()
    overrun = text.replace("if (j >= N)", "if (j > N)")
    line = text.splitlines().index("    colsum[j] = 0;") + 1
    result = cuda_lab.make("sanitize", CUDA_SRC=cuda_lab.write(overrun, "overrun.cu"), N=100)
    assert result.returncode != 0
    assert f"overrun.cu:{line}" in result.stdout
    assert "compute-sanitizer: errors in row(s) 2\n" in result.stderr
