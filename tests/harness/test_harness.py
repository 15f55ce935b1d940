"""A test that did not run is either reported with its reason or a failure."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(os.environ["BMATCH_SOURCE_DIR"]) / "tests"
SUITE_SKIPPED = "SKIP tests/unit/some (exit status: 77)\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EXPECTED_SKIPS", raising=False)


def script(name, *arguments, **variables):
    command = ["sh", TESTS / name, *arguments]
    done = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True)
    return done.returncode, done.stdout


def report(*logs, **variables):
    names = [f"{i}.log" for i in range(len(logs))]
    for name, log in zip(names, logs):
        Path(name).write_text(log)
    return script("report-skips", *names, **variables)


def log_of_three_cases(statement, *options):
    Path("test_some.py").write_text(
        f"import pytest\n@pytest.mark.parametrize('i', range(3))\ndef test(i): {statement}\n"
    )
    status, log = script("run-pytest", "test_some.py", *options, PY_COLORS="1")
    assert status == 0, log
    return log


def test_skips_are_counted_by_reason():
    gpu = "skipped: needs a GPU\n" + SUITE_SKIPPED
    cases = log_of_three_cases("pytest.skip(f'needs the real data: {i}' if i else 'needs a GPU')")
    assert report(gpu, cases, gpu, "skipped: needs the optional C++ compiler\n") == (
        0,
        "Skipped:\n"
        "  needs a GPU: 2 suites, 1 case\n"
        "  needs the real data: 2 cases\n"
        "  needs the optional C++ compiler: 1 suite\n",
    )


def test_a_full_run_says_so():
    assert report("3 passed in 0.1s\nPASS a (exit status: 0)\n") == (0, "Nothing was skipped.\n")


@pytest.mark.parametrize("reason", ["too slow", "needs ffmpeg", "needs the optional ", ""])
def test_any_other_reason_fails(reason):
    status, text = report(f"skipped: {reason}\n" + SUITE_SKIPPED)
    assert status == 1 and f"0.log: {reason}\n" in text


def test_a_missing_module_is_no_reason():
    status, text = report(log_of_three_cases("pytest.importorskip('no_such_module')"))
    assert status == 1 and "no_such_module" in text


def test_a_skip_without_a_reason_fails():
    for log in [SUITE_SKIPPED, log_of_three_cases("pytest.skip('needs a GPU')", "-rN")]:
        status, text = report(log)
        assert status == 1 and "0.log: no reason given" in text


def test_a_missing_log_fails():
    assert script("report-skips", "lost.log")[0] == 1


@pytest.mark.parametrize(
    ("expected", "status"),
    [("a GPU,the optional ffmpeg", 0), ("a GPU", 1), ("the optional ff", 1), ("", 1)],
)
def test_the_expected_skips_can_be_narrowed(expected, status):
    assert report("skipped: needs the optional ffmpeg\n", EXPECTED_SKIPS=expected)[0] == status


@pytest.mark.parametrize("module", ["pytest", "numpy", "PIL"])
def test_a_python_that_lacks_one_module_is_an_error(module):
    Path(f"{module}.py").write_text("raise ImportError")
    variables = {"TEST_PYTHON": sys.executable, "PYTHONPATH": os.getcwd()}
    status, text = script("run-pytest", "test_some.py", **variables)
    assert status == 99 and "one Python with pytest, numpy and Pillow" in text


def test_the_search_goes_on_to_a_python_with_every_module():
    Path("numpy.py").write_text("raise ImportError")
    Path("python3").write_text("#!/bin/sh\n")
    Path("python3").chmod(0o755)
    here = os.getcwd()
    variables = {"TEST_PYTHON": "", "PYTHONPATH": here, "PATH": f"/bin:{here}"}
    assert script("find-python", **variables) == (0, f"{here}/python3\n")
