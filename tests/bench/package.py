"""bmatch as the benchmark calls it: through the Python package, warm and in-process, as its peers
are. A matcher here keeps its images, and calling it matches them, by default on one CPU thread."""

from typing import Any

from library import Image
from session import Session

Images = tuple[Image, Image]


def with_defaults(session: Session, options: dict[str, object]) -> dict[str, object]:
    return {"backend": "cpu", "threads": 1, "isa": session.library.isas[-1], **options}


class Stereo:
    def __init__(self, session: Session, images: Images, **options: object) -> None:
        self.matcher = session.package.Stereo(**with_defaults(session, options))
        self.images = images

    def match(self, **outputs: bool) -> Any:
        return self.matcher.match(*self.images, **outputs)

    def __call__(self) -> Image:
        disparity: Image = self.match().disparity
        return disparity


class Motion:
    def __init__(self, session: Session, images: Images, **options: object) -> None:
        self.matcher = session.package.Motion(**with_defaults(session, options))
        self.images = images

    def match(self, **outputs: bool) -> Any:
        return self.matcher.match(*self.images, **outputs)

    def psnr(self, images: Images) -> float:
        """Matches two other frames, and rates the prediction."""
        return float(self.matcher.match(*images).psnr)

    def __call__(self) -> Any:
        return self.match()


class Flow(Motion):
    def __call__(self) -> Any:
        return self.match(flow=True)
