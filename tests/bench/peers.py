"""OpenCV, FFmpeg and x264, set up as their practitioners recommend."""

import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from library import Image
from scenes import read_image
from session import Missing, Session, Work, find_tool, run


def require_opencv_5() -> None:
    if int(cv2.__version__.split(".")[0]) < 5:
        raise Missing(f"the peer is OpenCV 5, not {cv2.__version__}; set BENCH_PYTHON")


def stereo_bm(disparities: int) -> cv2.StereoMatcher:
    require_opencv_5()
    matcher = cv2.StereoBM.create(numDisparities=disparities, blockSize=9)
    matcher.setDisp12MaxDiff(1)
    matcher.setSpeckleWindowSize(100)
    matcher.setSpeckleRange(32)
    return matcher


def stereo_sgbm(disparities: int, first: int = 0) -> cv2.StereoMatcher:
    """3WAY is its fastest mode."""
    require_opencv_5()
    return cv2.StereoSGBM.create(
        minDisparity=first,
        numDisparities=disparities,
        blockSize=3,
        P1=72,
        P2=288,
        disp12MaxDiff=1,
        preFilterCap=63,
        uniquenessRatio=10,
        speckleWindowSize=100,
        speckleRange=2,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )


def matching(matcher: cv2.StereoMatcher, views: tuple[Image, Image]) -> Work:
    """What is timed: the bare call, without the padding and filling that help its score."""
    return partial(matcher.compute, *views, np.empty(views[0].shape, np.int16))


def dense_disparity(matcher: cv2.StereoMatcher, views: tuple[Image, Image]) -> Image:
    """What is scored: the views are padded against the dead left border, and each hole takes the
    farther of the nearest values in its row."""
    border = matcher.getNumDisparities()
    left, right = (
        cv2.copyMakeBorder(view, 0, 0, border, 0, cv2.BORDER_REPLICATE) for view in views
    )
    sixteenths = matcher.compute(left, right)[:, border:]
    disparity = sixteenths / 16
    for row in disparity:
        known, holes = np.flatnonzero(row >= 0), np.flatnonzero(row < 0)
        values = np.concatenate([[np.inf], row[known], [np.inf]])
        places = np.searchsorted(known, holes)
        row[holes] = np.minimum(values[places], values[places + 1])
    return disparity


def match_files(matcher: cv2.StereoMatcher, left: Path, right: Path, output: Path) -> None:
    """From two files to a PNG in KITTI's encoding, as a Python script would do it."""
    first, second = (read_image(path, cv2.IMREAD_GRAYSCALE) for path in (left, right))
    sixteenths = matcher.compute(first, second)
    cv2.imwrite(str(output), np.maximum(sixteenths, 0).astype(np.uint16) * np.uint16(16))


def dis_medium() -> cv2.DISOpticalFlow:
    require_opencv_5()
    return cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)


def dense_flow(dis: cv2.DISOpticalFlow, frames: tuple[Image, Image]) -> Image:
    # Given an array for the result, it would start from the flow in it.
    return dis.calc(*frames, None)  # type: ignore[call-overload]


def ffmpeg_version(session: Session) -> str:
    version = run(find_tool(session.ffmpeg), "-version").split()[2]
    release = re.match(r"n?(\d+)\.", version)
    if release and int(release[1]) < 8:
        raise Missing(f"the peer is FFmpeg 8, not {version}; set BENCH_FFMPEG")
    return version


def filter_clip(session: Session, clip: Path, graph: str) -> int:
    """Runs FFmpeg on one thread. Returns how many frames came out of the filter."""
    options = "-v error -progress - -threads 1 -filter_threads 1 -noauto_conversion_filters".split()
    progress = run(session.ffmpeg, *options, "-i", clip, "-vf", graph, "-f", "null", "-")
    return int(re.findall(r"^frame=(\d+)", progress, re.MULTILINE)[-1])


def x264_version(session: Session) -> str:
    if not shutil.which(session.x264):
        raise Missing(f"there is no program '{session.x264}'; set BENCH_X264")
    return run(session.x264, "--version").split()[1]


def encode_clip(session: Session, clip: Path, search: str) -> None:
    """One thread, one reference frame and whole 16x16 blocks: only the search differs."""
    options = "--threads 1 --preset ultrafast --qp 20 --no-fast-pskip --merange 16 --ref 1"
    options += f" --partitions none --subme 1 --me {search} --quiet --no-progress"
    command = [session.x264, *options.split(), "-o", os.devnull, str(clip)]
    subprocess.run(command, check=True, capture_output=True)  # it is never quite quiet
