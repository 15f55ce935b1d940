"""What users have for images and masks: it is taken, or refused in plain words."""

import tracemalloc
from pathlib import Path

import bmatch
import numpy as np
import pytest
from PIL import Image
from samples import raw_rig, raw_views, same, stereo_pair, tinted

pytestmark = pytest.mark.filterwarnings("ignore::bmatch.InputWarning")

LEFT, RIGHT = stereo_pair()
COLOUR = [tinted(LEFT), tinted(RIGHT)]
IMAGES = {
    "grey": [LEFT, RIGHT],
    "one channel": [LEFT[..., None], RIGHT[..., None]],
    "colour": COLOUR,
    "alpha": [np.dstack([image, LEFT]) for image in COLOUR],
    "deep": [LEFT.astype(np.uint16) * 251, RIGHT.astype(np.uint16) * 251],
    "deep colour": [image.astype(np.uint16) * 251 for image in COLOUR],
}


def read_only(image):
    return np.frombuffer(image.tobytes(), image.dtype).reshape(image.shape)


def misaligned(image):
    return np.frombuffer(b"." + image.tobytes(), image.dtype, offset=1).reshape(image.shape)


def with_odd_rows(image):
    rows = np.zeros((len(image), image[0].nbytes + 1), np.uint8)
    view = np.ndarray(image.shape, image.dtype, rows, 0, (rows.strides[0], *image.strides[1:]))
    view[...] = image
    return view


VIEWS = {
    "cropped": lambda image: image[3:-5, 7:-2],
    "every other row": lambda image: image[::2],
    "every other column": lambda image: image[:, ::2],
    "upside down": lambda image: image[::-1],
    "mirrored": lambda image: image[:, ::-1],
    "reversed channels": lambda image: image[..., ::-1],
    "reversed channels, upside down": lambda image: image[::-1, ..., ::-1],
    "three of the channels": lambda image: image[..., :3],
    "three of them reversed": lambda image: image[..., 2::-1],
    "transposed": lambda image: image.swapaxes(0, 1),
    "column major": np.asfortranarray,
    "one row": lambda image: image[5][None],
    "one column": lambda image: image[:, 5][:, None],
    "one row repeated": lambda image: np.broadcast_to(image[5], image.shape),
    "other byte order": lambda image: image.astype(image.dtype.newbyteorder()),
    "read-only": read_only,
    "misaligned": misaligned,
    "odd rows": with_odd_rows,
}


@pytest.mark.parametrize("view", VIEWS)
def test_any_layout_matches_as_its_plain_copy(view):
    for kind, images in IMAGES.items():
        views = [VIEWS[view](image) for image in images]
        plain = [np.array(view.tolist(), images[0].dtype) for view in views]
        assert same(bmatch.disparity(*views), bmatch.disparity(*plain)), kind
        assert all(map(np.array_equal, views, plain)), kind


@pytest.mark.parametrize(
    ("view", "copied"),
    [("cropped", False), ("reversed channels", False), ("read-only", False), ("mirrored", True)],
)
def test_only_awkward_strides_are_copied(view, copied):
    views = [VIEWS[view](image) for image in IMAGES["deep colour"]]
    stereo = bmatch.Stereo()
    stereo.match(*views)
    tracemalloc.start()
    stereo.match(*views)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (peak > views[0].nbytes) == copied


def test_channels_are_bgr_unless_told():
    rgb = bmatch.disparity(*COLOUR, channels="rgb")
    assert not same(rgb, bmatch.disparity(*COLOUR))
    assert same(rgb, bmatch.disparity(*(image[..., ::-1].copy() for image in COLOUR)))
    assert same(rgb, bmatch.Stereo().match(*COLOUR, channels="rgb").disparity)
    assert same(bmatch.Motion().match(*COLOUR, channels="rgb", flow=True).flow,
                bmatch.flow(*COLOUR, channels="rgb"))  # fmt: skip
    with pytest.raises(ValueError, match='channels takes "bgr" or "rgb", not \'RGBA\''):
        bmatch.Motion(channels="RGBA")


def test_rectified_views_keep_the_order_of_a_reversed_view():
    views = [tinted(view)[..., ::-1] for view in raw_views()]
    stereo = bmatch.Stereo(rig=raw_rig())
    plain = stereo.match(*(view.copy() for view in views), rectified=True)
    assert all(map(same, stereo.match(*views, rectified=True).rectified, plain.rectified))


@pytest.mark.parametrize("kind", ["grey", "colour", "alpha", "deep"])
def test_pil_images_tell_their_own_order(kind):
    expected = bmatch.disparity(*IMAGES[kind], channels="rgb")
    assert same(bmatch.disparity(*map(Image.fromarray, IMAGES[kind])), expected)


def test_a_pil_image_of_int32_is_taken_where_it_holds_16_bits():
    views = [Image.fromarray(image.astype(np.int32)) for image in IMAGES["deep"]]
    assert same(bmatch.disparity(*views), bmatch.disparity(*IMAGES["deep"]))
    views[1] = Image.fromarray(RIGHT.astype(np.int32) - 256)
    with pytest.raises(TypeError, match="right is int32"):
        bmatch.disparity(*views)


class Wrapper:
    """Gives its pixels as a tensor on the CPU does, or refuses as one with a gradient does."""

    def __init__(self, pixels):
        self.pixels = pixels

    def __array__(self, dtype=None, copy=None):
        if self.pixels is None:
            raise RuntimeError("detach it first")
        return self.pixels


@pytest.mark.parametrize("wrap", [Wrapper, memoryview, np.ma.array])
def test_other_arrays(wrap):
    assert same(bmatch.disparity(wrap(LEFT), wrap(RIGHT)), bmatch.disparity(LEFT, RIGHT))


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (None, TypeError, "is None, which cv2.imread"),
        ("right.png", TypeError, "read the image first"),
        (Path("right.png"), TypeError, "read the image first"),
        ({}, TypeError, "must be an array, not dict"),
        (Wrapper(None), TypeError, "detach it first"),
        (RIGHT / 255, TypeError, r"is float64.* \* 255\).round\(\).*astype\(numpy.uint8\)"),
        (RIGHT.astype(np.int16), TypeError, "is int16, but must be uint8 or uint16"),
        (RIGHT > 9, TypeError, "is bool"),
        (Image.fromarray(RIGHT).convert("P"), TypeError, r'mode P; use \w+.convert\("RGB"\)'),
        (Image.fromarray(RIGHT).convert("CMYK"), TypeError, "mode CMYK"),
        (COLOUR[1].transpose(2, 0, 1), ValueError, r"\(3, 96, 160\).*put the channels last"),
        (COLOUR[1][None], ValueError, "one pair at a time"),
        (COLOUR[1][..., :2], ValueError, r"shape \(96, 160, 2\)"),
        (RIGHT.ravel(), ValueError, r"shape \(15360,\)"),
        (RIGHT[:0], ValueError, "is 160x0; the limits"),
        (np.broadcast_to(np.uint8(0), (1, 32769)), ValueError, "is 32769x1; the limits"),
        (np.broadcast_to(np.uint8(0), (32768, 32768, 3)), ValueError, "the limits"),
        (np.broadcast_to(np.uint8(0), (96, 2**32 + 160)), ValueError, "the limits"),
        (RIGHT[:, 1:], ValueError, "is 159x96, but must be 160x96"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_images(image, error, words):
    for function in (bmatch.disparity, bmatch.flow):
        with pytest.raises(error, match=words):
            function(LEFT, image)


def test_masks():
    stereo, mask = bmatch.Stereo(), np.ones(LEFT.shape, bool)
    mask[20:40, 50:90] = False
    expected = stereo.match(LEFT, RIGHT, left_mask=mask * np.uint8(255), status=True)
    assert np.array_equal(expected.status == 5, ~mask)
    for form in (mask, np.asfortranarray(mask), mask[..., None], Image.fromarray(mask)):
        assert same(stereo.match(LEFT, RIGHT, left_mask=form).disparity, expected.disparity)
    assert same(stereo.match(LEFT, RIGHT).disparity, bmatch.disparity(LEFT, RIGHT))
    with pytest.raises(TypeError, match="use right_mask != 0"):
        stereo.match(LEFT, RIGHT, right_mask=mask * 1.0)
    with pytest.raises(ValueError, match=r"left_mask has the shape \(96, 160, 3\)"):
        stereo.match(LEFT, RIGHT, left_mask=COLOUR[0])
