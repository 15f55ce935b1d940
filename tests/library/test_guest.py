"""In a host that forks, binds threads or uses OpenMP, the library neither hangs nor disturbs it."""

import os
import shlex
import subprocess
import time
from pathlib import Path

import pytest

SOURCE = Path(os.environ["BMATCH_SOURCE_DIR"])
LIBRARY = Path(os.environ["BMATCH_BUILD_DIR"]) / ".libs" / "libbmatch.so"
OPENMP = shlex.split(os.environ["TEST_OPENMP_CFLAGS"])
ENVIRONMENT = {name: value for name, value in os.environ.items() if "OMP_" not in name}
HOST_THREADS, MEMBERS = 3, 3

pytestmark = [
    pytest.mark.skipif(not LIBRARY.exists(), reason="needs the optional shared library"),
    pytest.mark.skipif(not OPENMP, reason="needs the optional OpenMP"),
]


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    program = tmp_path_factory.mktemp("host") / "host"
    compiler = [*shlex.split(os.environ["TEST_CC"]), *OPENMP, f"-I{SOURCE / 'src'}"]
    subprocess.check_call([*compiler, SOURCE / "tests/library/host.c", "-ldl", "-o", program])
    return program


def start(host, scenario, **settings):
    return subprocess.Popen(
        [host, LIBRARY, scenario],
        env=ENVIRONMENT | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def lines_until(process, moment):
    lines = []
    while (line := process.stdout.readline()) != moment + "\n":
        assert line, lines
        lines.append(line.strip())
    return lines


def go_on(process):
    print(file=process.stdin, flush=True)


def threads_of(process):
    return {int(task) for task in os.listdir(f"/proc/{process.pid}/task")}


def eventually(condition):
    """The library's threads start and end beside the calls that ask for it."""
    for _ in range(6000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize("scenario", ["load-after-fork", "fork"])
def test_a_child_matches_after_its_parent_has_run_a_team(host, scenario):
    assert "disparity 12\nchild 0\n" in start(host, scenario).communicate()[0]


def test_threadprivate_data_stays(host):
    output = start(host, "match").communicate()[0]
    assert output == f"disparity 12\nmatched\nintact {HOST_THREADS}\ndestroyed\n"


def test_no_threads_start_inside_the_hosts_region(host):
    with start(host, "nested") as process:
        assert lines_until(process, "matched") == ["disparity 12"]
        assert len(threads_of(process)) == HOST_THREADS
        process.communicate()


@pytest.mark.parametrize("binding", [{}, {"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}])
def test_a_context_uses_all_cores_and_leaves_the_hosts_threads_alone(host, binding):
    unbound = start(host, "threads").communicate()[0].split()[0]
    with start(host, "threads", **binding) as process:
        assert lines_until(process, "loaded") == [unbound]
        hosts = {thread: os.sched_getaffinity(thread) for thread in threads_of(process)}
        go_on(process)
        assert lines_until(process, "matched") == ["disparity 12"]

        def members_are_free():
            try:
                cpus = [os.sched_getaffinity(own) for own in threads_of(process) - hosts.keys()]
            except ProcessLookupError:
                return False
            return cpus == [os.sched_getaffinity(0)] * MEMBERS

        assert eventually(members_are_free)
        go_on(process)
        lines_until(process, "destroyed")
        assert eventually(lambda: threads_of(process) == hosts.keys())
        assert {thread: os.sched_getaffinity(thread) for thread in hosts} == hosts
        process.communicate()
