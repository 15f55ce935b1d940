"""Threads, processes and Dask."""

import copy
import functools
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import bmatch
import numpy as np
import pytest
from helpers import noise_pair
from samples import raw_rig, raw_views, same, tinted

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

PAIRS = [noise_pair(64 + 8 * (shift % 3), 160, shift, seed=shift) for shift in range(2, 14)]
PATIENCE = 120  # seconds, after which a process counts as hung


def test_threads_share_a_matcher_and_the_functions():
    stereo = bmatch.Stereo(rig=bmatch.Rig.rectified(300, 0.1), threads=1)

    def match(pair):
        return np.dstack([stereo.match(*pair, depth=True).depth, bmatch.flow(*pair, threads=1)])

    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(match, PAIRS * 3))
    assert all(map(same, results, [match(pair) for pair in PAIRS] * 3))


def test_a_match_releases_the_gil():
    """With switching all but off, the other thread runs only if the call itself lets it."""
    motion, pair = bmatch.Motion(threads=1), noise_pair(200, 300, 3)
    motion.match(*pair)
    gate, ran = threading.Lock(), []
    gate.acquire()
    thread = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        gate.release()
        assert any(motion.match(*pair) and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_keeps_the_options_the_rig_and_the_channels(clone):
    views = [tinted(view) for view in raw_views()]
    stereo = bmatch.Stereo(rig=raw_rig(), channels="rgb", no_fill=True, depth_range=(None, 1.6))
    assert same(
        clone(stereo).match(*views, depth=True).depth, stereo.match(*views, depth=True).depth
    )
    motion = bmatch.Motion(block=8, channels="rgb")
    assert same(clone(motion).match(*views).vectors, motion.match(*views).vectors)


def test_a_worker_keeps_the_maps_and_the_memory_from_task_to_task():
    stored = pickle.dumps(bmatch.Stereo(rig=raw_rig()))
    assert pickle.loads(stored)._pool is pickle.loads(stored)._pool


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing_after_a_threaded_match(method):
    stereo = bmatch.Stereo(rig=raw_rig(), threads=2, backend="cpu")
    match = functools.partial(stereo.match, depth=True)
    flow = functools.partial(bmatch.flow, threads=2, backend="cpu")
    depth, flows = match(*raw_views()).depth, [flow(*pair) for pair in PAIRS[:3]]
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.starmap_async(match, [raw_views()] * 3).get(PATIENCE)
        assert all(same(result.depth, depth) for result in results)
        assert all(map(same, pool.starmap_async(flow, PAIRS[:3]).get(PATIENCE), flows))
        with pytest.raises(ValueError, match="is for 320x120"):
            pool.apply_async(match, PAIRS[0]).get(PATIENCE)


def fork_beside(work, check):
    """Runs `check` in children that are forked while a thread repeats `work`."""
    done = threading.Event()

    def repeat():
        while not done.is_set():
            work()

    with ThreadPoolExecutor(1) as threads:
        busy = threads.submit(repeat)
        try:
            for _ in range(5):
                child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
                child.start()
                child.join(PATIENCE)
                assert child.exitcode == 0
        finally:
            done.set()
        busy.result()


def test_a_fork_while_another_thread_matches():
    stereo = bmatch.Stereo(threads=2, backend="cpu")
    expected = stereo.match(*PAIRS[0]).disparity
    fork_beside(
        lambda: stereo.match(*PAIRS[1]),
        lambda: np.testing.assert_array_equal(stereo.match(*PAIRS[0]).disparity, expected),
    )


def test_a_fork_while_another_thread_computes_a_rigs_maps():
    latest = [raw_rig()]

    def compute():
        latest[0] = raw_rig()
        latest[0].geometry((1280, 480))

    fork_beside(compute, lambda: latest[0].geometry())


def test_a_local_dask_cluster():
    distributed = pytest.importorskip("distributed", reason="needs the optional dask")
    stereo = bmatch.Stereo(rig=bmatch.Rig.rectified(300, 0.1), threads=1)
    settings = dict(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        results = client.gather(client.map(stereo.match, *zip(*PAIRS), depth=True))
    for result, pair in zip(results, PAIRS):
        assert same(result.depth, stereo.match(*pair, depth=True).depth)
