"""Real pairs, their ground truth, and clips."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from library import Image
from session import Missing, Session, Size

FULL_HD, ULTRA_HD = (1920, 1080), (3840, 2160)
KITTI, MOTORCYCLE = "stereo/kitti/000001", "stereo/middlebury/Motorcycle"
KITTI_DISPARITIES = 128
FLOW_GROUPS = "middlebury", "large", "sintel", "kitti"
STREET, BIKES = "video/street_1080p.264", "video/bikes_640x272.mp4"

Frames = tuple[Image, Image]


def read_image(path: Path, flags: int) -> Image:
    image = cv2.imread(str(path), flags)
    if image is None:
        raise Missing(f"OpenCV cannot read {path}")
    return image


def read_luma(path: Path) -> Image:
    """By cvtColor, whose luma is bmatch's; imread's own differs by a grey level."""
    return cv2.cvtColor(read_image(path, cv2.IMREAD_COLOR), cv2.COLOR_BGR2GRAY)


def read_true_disparity(folder: Path) -> Image:
    """NaN where nothing is scored."""
    if (folder / "truth.pfm").exists():
        # imread would divide by the scale field, which in these files only gives the byte order.
        with open(folder / "truth.pfm", "rb") as file:
            _, size, scale = (file.readline().split() for _ in range(3))
            samples = np.fromfile(file, "<f4" if float(scale[0]) < 0 else ">f4")
        truth: Image = np.flipud(samples.reshape(-1, int(size[0]))).astype(np.float32)
        truth[np.isinf(truth)] = np.nan
    else:
        truth = read_image(folder / "truth.png", cv2.IMREAD_UNCHANGED).astype(np.float32) / 256
        truth[truth == 0] = np.nan
    if (folder / "mask.png").exists():
        truth[read_image(folder / "mask.png", cv2.IMREAD_GRAYSCALE) < 255] = np.nan
    return truth


def read_frames(folder: Path) -> Frames:
    return read_luma(folder / "a.png"), read_luma(folder / "b.png")


def flow_name(folder: Path) -> str:
    return f"{folder.parent.name}/{folder.name}"


def read_true_flow(folder: Path) -> Image:
    """NaN where nothing is scored."""
    if (folder / "truth.flo").exists():
        flow: Image = cv2.readOpticalFlow(str(folder / "truth.flo"))
        flow[~(np.abs(flow).max(axis=2) < 1e9)] = np.nan
        return flow
    known, dy, dx = cv2.split(read_image(folder / "truth.png", cv2.IMREAD_UNCHANGED))
    flow = np.dstack([dx, dy]).astype(np.float32) / 64 - 512
    flow[known == 0] = np.nan
    return flow


def whole_vectors(disparities: float) -> int:
    """OpenCV searches a multiple of 16."""
    return 16 * math.ceil(disparities / 16)


@dataclass
class Pair:
    views: tuple[Image, Image]
    truth: Image
    disparities: float  # the search range that the data set states

    @classmethod
    def load(cls, folder: Path) -> "Pair":
        calibration = folder / "calib.txt"
        stated = re.search(r"ndisp=(\d+)", calibration.read_text() if calibration.exists() else "")
        views = read_luma(folder / "left.png"), read_luma(folder / "right.png")
        return cls(
            views, read_true_disparity(folder), int(stated[1]) if stated else KITTI_DISPARITIES
        )

    def resized(self, size: Size) -> "Pair":
        scale = size[0] / self.truth.shape[1]
        left, right = (cv2.resize(view, size, interpolation=cv2.INTER_CUBIC) for view in self.views)
        truth = scale * cv2.resize(self.truth, size, interpolation=cv2.INTER_NEAREST)
        return Pair((left, right), truth, self.disparities * scale)

    def middle(self, size: Size) -> "Pair":
        top, left = (self.truth.shape[0] - size[1]) // 2, (self.truth.shape[1] - size[0]) // 2
        part = np.s_[top : top + size[1], left : left + size[0]]
        return Pair((self.views[0][part], self.views[1][part]), self.truth[part], self.disparities)

    def tightest_range(self) -> tuple[int, int]:
        """The first disparity and the count that just hold the truth."""
        first = math.floor(np.nanmin(self.truth))
        return first, whole_vectors(math.ceil(np.nanmax(self.truth)) - first + 1)


def kitti(session: Session) -> Pair:
    return Pair.load(session.data(KITTI))


def motorcycle(session: Session, size: Size = FULL_HD) -> Pair:
    return Pair.load(session.data(MOTORCYCLE)).resized(session.size(size))


def playtable(session: Session, size: Size = ULTRA_HD) -> Pair:
    """As much of its middle as makes the stated range 512 disparities at 3840x2160."""
    pair = Pair.load(session.data("stereo/middlebury/Playtable"))
    width = math.ceil(pair.disparities * ULTRA_HD[0] / 512)
    return pair.middle((width, width * 9 // 16)).resized(session.size(size))


def clip_frames(session: Session, clip: str, count: int) -> list[Image]:
    video = cv2.VideoCapture(str(session.data(clip)))
    frames = []
    for _ in range(count):
        decoded, frame = video.read()
        if not decoded:
            raise Missing(f"this OpenCV does not decode {clip}")
        frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))
    return frames


def street_frames(session: Session, count: int) -> list[Image]:
    return [cv2.resize(f, session.size(FULL_HD)) for f in clip_frames(session, STREET, count)]


def y4m_header(frame: Image) -> bytes:
    return b"YUV4MPEG2 W%d H%d F25:1 Ip A1:1 Cmono\n" % frame.shape[::-1]


def y4m_frames(frames: list[Image]) -> bytes:
    return b"".join(b"FRAME\n" + frame.tobytes() for frame in frames)


def write_y4m(path: Path, frames: list[Image]) -> Path:
    path.write_bytes(y4m_header(frames[0]) + y4m_frames(frames))
    return path


def write_y4m_420(path: Path, frames: list[Image]) -> Path:
    """With grey chroma, for an encoder."""
    height, width = frames[0].shape
    chroma = b"\x80" * (2 * math.ceil(width / 2) * math.ceil(height / 2))
    header = y4m_header(frames[0]).replace(b"Cmono", b"C420jpeg")
    path.write_bytes(header + b"".join(y4m_frames([frame]) + chroma for frame in frames))
    return path


def write_views(folder: Path, views: tuple[Image, Image], extension: str) -> list[Path]:
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{name}.{extension}" for name in ("left", "right")]
    for path, view in zip(paths, views):
        if not cv2.imwrite(str(path), view):
            raise OSError(f"cannot write {path}")
    return paths
