"""The builds and courses that the tests share, and how the tests are divided between processes."""

import os
import tempfile
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path

import pytest

from handin.measure import built_lab
from tests.support import compiler_cache, stand_in
from tests.support.classroom import Course
from tests.support.lab import ENVIRONMENT, OWN_TABLES, Lab, has_gpu, succeed
from tests.support.marking import Grader


@pytest.fixture(scope="session")
def lab_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="session")
def lab(lab_folder):
    """A build that any test may change. It leaves out the libraries' rows, which would double the
    time of each run."""
    return Lab(lab_folder, TABLES=OWN_TABLES)


@pytest.fixture(scope="session")
def lab_with_libraries(lab_folder):
    """The same build folder as `lab`, with the rows of Aurora and double32 too."""
    return Lab(lab_folder)


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """What a plain `make` builds. Tests may run its programs, but must not build in it."""
    starter = Lab(tmp_path_factory.mktemp("starter"))
    succeed(starter.make())
    return starter


@pytest.fixture(scope="session")
def cuda_lab(tmp_path_factory):
    # These are the flags of the gcc build in test_units.py, so the two share their C objects.
    return Lab(tmp_path_factory.mktemp("cuda"), CUDA=1, HARNESS_CFLAGS="-O2 -Werror")


@pytest.fixture(scope="session")
def sanitized(tmp_path_factory):
    # Without optimisation every access is checked, and Aurora's kernels compile far sooner.
    flags = "-O0 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    return Lab(tmp_path_factory.mktemp("sanitized"), CC="gcc", HARNESS_CFLAGS=flags)


@pytest.fixture(scope="session")
def without(lab):
    """A program that runs a command as if the kernel lacked a layer of confinement."""
    return lab.program("tests/unit/without")


@pytest.fixture(scope="module")
def open_folder():
    """Unlike pytest's own folders, any user can enter it, so permissions defend nothing in it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def grading_build(tmp_path_factory):
    """The folder in which all courses share one build of the lab."""
    return tmp_path_factory.mktemp("grading")


@pytest.fixture(scope="session")
def sample_results(tmp_path_factory, grading_build):
    """A function that gives the stand-in's results. They are measured when it is first called."""
    return cache(partial(stand_in.measure_samples, tmp_path_factory.mktemp("three"), grading_build))


@pytest.fixture
def course(request, tmp_path, grading_build, sample_results, monkeypatch):
    """A course to grade. When it is graded in this process, a stand-in takes the place of compiling
    and timing, unless the test is marked really_measures."""
    course = Course(tmp_path, grading_build)
    if not request.node.get_closest_marker("really_measures"):
        monkeypatch.setattr(built_lab, "Lab", stand_in.lab_class(sample_results, course.measured))
        # The build folder stays unlocked, as the samples may have to be measured in it.
        monkeypatch.setattr(built_lab, "build_in", nullcontext)
    return course


@pytest.fixture
def grader(course, monkeypatch):
    return Grader(course, monkeypatch)


def pytest_configure(config):
    config.addinivalue_line("markers", "really_measures: its course compiles and times hand-ins")
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the environment.
        folder = tempfile.TemporaryDirectory(prefix="compiler-cache-")
        config.add_cleanup(folder.cleanup)
        variables = compiler_cache.set_up(Path(folder.name))
        os.environ.update(variables)
        ENVIRONMENT.update(variables)


def group_of(item):
    """The tests of a group run in one process, one after another. So each slow build is made only
    once, and a test has the GPU to itself. Other tests share their builds within their file."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    # A parameter may be the name of a fixture that the test asks for later.
    names = {*item.fixturenames, *(value for value in parameters if isinstance(value, str))}
    if item.get_closest_marker("gpu") or names & {"cuda_lab", "cuda_prefix"}:
        return "cuda"
    # A run that waits for all the cores keeps later runs off them, which test_sharing would see.
    if item.path.stem in ("test_sharing", "test_teams", "test_slurm", "test_matmul", "test_sort"):
        return "all_cores"
    return "sanitized" if "sanitized" in names else item.path.stem.removeprefix("test_")


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in its own hook of this name.
def pytest_collection_modifyitems(items):
    lacks_gpu = not has_gpu()
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
        if lacks_gpu and item.get_closest_marker("gpu"):
            item.add_marker(pytest.mark.skip(reason="needs a GPU"))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter:
        passed, failed, errors, skipped = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped")
        )
        print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
