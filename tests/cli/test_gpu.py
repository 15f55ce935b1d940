"""The program on the stand-in driver and, where there is one, on a real GPU."""

import json
from pathlib import Path

import pytest
from helpers import BUILD_DIR, pan, real_data, records, run, save

STAND_IN = BUILD_DIR / "tests/cuda/.libs"


def stand_in(**variables):
    if not (STAND_IN / "libcuda.so.1").exists():
        pytest.skip("needs the optional CUDA compiler: the stand-in driver was not built")
    return {"LD_LIBRARY_PATH": str(STAND_IN), **variables}


def real_gpu():
    if records("info")[0]["gpu_problems"]:
        pytest.skip("needs a GPU")
    return {}


def frames(count=2):
    return [save(f"in/{i}.png", frame) for i, frame in enumerate(pan(count))]


def check_same_motion(inputs, env, *options):
    outputs = {}
    for backend in ("cpu", "cuda"):
        names = [f"{backend}.csv", f"{backend}.flo", f"{backend}.png"]
        files = ["-o", names[0], "-o", names[1], "--predicted", names[2]]
        [record] = records("motion", *inputs, *files, *options, "--backend", backend, env=env)
        assert record["backend"] == backend
        outputs[backend] = [Path(name).read_bytes() for name in names]
    assert outputs["cpu"] == outputs["cuda"]


@pytest.mark.parametrize("driver", [stand_in, real_gpu])
@pytest.mark.parametrize("search", ["fast", "full"])
def test_motion_is_the_same(driver, search):
    check_same_motion(frames(), driver(), "--search", search)


@pytest.mark.parametrize("search", ["fast", "full"])
def test_motion_is_the_same_on_real_scenes(search):
    env = real_gpu()
    scenes = sorted(real_data("flow").glob("*/*/a.png"))
    assert scenes
    for a in scenes:
        check_same_motion([a, a.with_name("b.png")], env, "--search", search)


def test_info_lists_each_gpu():
    listing = run("info", env=stand_in()).stdout
    assert b"Stand-in 0" in listing and b"Stand-in 1" in listing
    assert b"unusable" not in listing
    assert records("info", env=stand_in())[0]["gpu_problems"] == []


@pytest.mark.parametrize(
    ("failure", "gpus", "words"),
    [
        ("cuInit 803", 0, "reboot"),
        ("cuModuleLoadData 209", 2, "run ./quickstart on this machine"),
        ("cuModuleLoadData 222", 2, "update the driver"),
        ("cuDevicePrimaryCtxRetain 46", 2, "compute mode is prohibited"),
    ],
)
def test_info_explains_an_unusable_gpu(failure, gpus, words):
    env = stand_in(STAND_IN_FAIL=failure, STAND_IN_COMPUTE_MODE="2")
    assert words in run("info", env=env).stdout.decode()
    [machine] = records("info", env=env)
    assert len(machine["gpus"]) == gpus
    assert [words in problem for problem in machine["gpu_problems"]] == [True] * max(gpus, 1)


@pytest.mark.parametrize(
    ("variables", "warnings"),
    [
        ({"STAND_IN_FAIL": "cuModuleLoadData 209"}, 1),
        ({"STAND_IN_FAIL": "cuInit 803"}, 1),
        ({"STAND_IN_FAIL": "cuInit 803", "CUDA_VISIBLE_DEVICES": ""}, 0),
    ],
)
@pytest.mark.parametrize("outputs", [["-o", "out.csv"], ["-o", "out.csv", "--backward", "%d.flo"]])
def test_auto_warns_once_in_a_run_of_several_workers(variables, warnings, outputs):
    # A pipe does not tell its length, so the end of --frames stands for it.
    clip = b"YUV4MPEG2 W64 H48 F25:1 Cmono\n"
    clip += b"".join(b"FRAME\n" + frame[:48, :64].tobytes() for frame in pan(9))
    options = *outputs, "--frames=0:2000000000", "--threads=4", "--json"
    done = run("motion", "-", *options, input=clip, env=stand_in(**variables))
    assert done.stderr.count("matching on the CPU instead") == warnings
    codes = [json.loads(line)["warning_codes"] for line in done.stdout.splitlines()]
    assert len(codes) == 8 and sum(codes, []).count("gpu-fallback") == warnings


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        ("cuInit 100", "driver did not start"),
        ("cuMemAlloc 2", "more than is free there"),
        ("cuStreamSynchronize 719", "failed in cuStreamSynchronize"),
    ],
)
def test_a_failure_is_explained_and_leaves_no_output(failure, words):
    env = stand_in(STAND_IN_FAIL=failure)
    done = run("motion", *frames(), "-o", "out.csv", "--backend", "cuda", env=env, status=1)
    assert words in done.stderr
    assert not Path("out.csv").exists()


def test_auto_keeps_a_small_job_on_the_cpu():
    [record] = records("motion", *frames(), "-o", "out.csv", env=stand_in())
    assert record["backend"] == "cpu"


def test_bench_has_every_form_on_the_gpu():
    options = ["--radius", 2, "--backend", "cuda"]
    rows = records("bench", "motion", *frames(), *options, env=stand_in())
    forms = {row["form"] for row in rows}
    assert forms == {"naive float", "tiled float", "half", "unpacked bytes", "packed"}
    assert all(row["differing_share"] == 0 for row in rows)
