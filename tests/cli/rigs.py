"""One rig written in every calibration format, and the pictures that it takes of a wall."""

import base64
import json
import textwrap
from dataclasses import dataclass, field

import numpy as np

WIDTH, HEIGHT = 320, 120


def camera_matrix(fx, fy, cx, cy):
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1.0]])


def rotation(vector):
    angle = np.linalg.norm(vector)
    k = np.cross(np.eye(3), np.divide(vector, angle))
    return np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * k @ k


@dataclass
class Rig:
    """`turns` take each camera's axes to the rectified ones, where `views` are the cameras."""

    matrices: list
    views: list
    turns: list = field(default_factory=lambda: [np.eye(3), np.eye(3)])
    distortions: list = field(default_factory=lambda: [[0.0] * 5] * 2)
    model: str = "plumb_bob"
    baseline: float = 0.2
    size: tuple = (WIDTH, HEIGHT)

    @property
    def rotation(self):
        return self.turns[1].T @ self.turns[0]

    @property
    def translation(self):
        return self.turns[1].T @ [-self.baseline, 0, 0]

    def projection(self, side, origin=0.0):
        return self.views[side] @ np.c_[np.eye(3), [origin - side * self.baseline, 0, 0]]


def exchanged(rig):
    """The same cameras, calibrated with the right one first."""
    lists = (rig.matrices, rig.views, rig.turns, rig.distortions)
    return Rig(*(pair[::-1] for pair in lists), rig.model, -rig.baseline, rig.size)


def rectified_rig(doffs=131.111, **changes):
    views = [camera_matrix(400, 400, 95.25 + shift, 61.5) for shift in (0, doffs)]
    return Rig(views, views, **changes)


def raw_rig(model="plumb_bob", **changes):
    k = {
        "plumb_bob": [-0.25, 0.08, 0.002, -0.003, -0.01],
        "rational_polynomial": [0.3, -0.1, 0.002, -0.003, 0.02, 0.55, -0.05, 0.01],
        "equidistant": [-0.03, 0.01, -0.004, 0.001],
    }[model]
    return Rig(
        [camera_matrix(251, 250, 157, 62), camera_matrix(247, 248, 164, 57)],
        [camera_matrix(230, 230, 160, 60)] * 2,
        [rotation([0.01, -0.02, 0.015]), rotation([-0.015, 0.025, -0.01])],
        [k, list(np.multiply(k, 0.95))],
        model,
        **changes,
    )


# ---- Pictures ----


def distort(rig, side, x, y):
    k = [*rig.distortions[side], 0, 0, 0, 0]
    r2 = x * x + y * y + 1e-30
    if rig.model == "equidistant":
        angle = np.arctan(np.sqrt(r2))
        gain = angle * np.polyval([k[3], k[2], k[1], k[0], 1], angle**2) / np.sqrt(r2)
        return x * gain, y * gain
    gain = np.polyval([k[4], k[1], k[0], 1], r2) / np.polyval([k[7], k[6], k[5], 1], r2)
    return (
        x * gain + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x),
        y * gain + 2 * k[3] * x * y + k[2] * (r2 + 2 * y * y),
    )


def wall_texture(x, y, frequency):
    """A sum of waves, which any ray can sample exactly. `frequency` is in radians per unit."""
    waves = np.random.default_rng(2).uniform(-1, 1, (24, 3)) * [frequency, frequency, np.pi]
    return np.clip(128 + 13 * sum(np.sin(a * x + b * y + c) for a, b, c in waves), 1, 255)


def photograph(rig, side, distance):
    """A wall that faces the rectified cameras."""
    v, u = np.mgrid[: rig.size[1], : rig.size[0]]
    (fx, _, cx), (_, fy, cy), _ = rig.matrices[side]
    x, y = target = np.array([(u - cx) / fx, (v - cy) / fy])
    for _ in range(25):
        x, y = [x, y] + target - distort(rig, side, x, y)
    x, y, z = np.tensordot(rig.turns[side], [x, y, np.ones_like(x)], 1)
    luma = wall_texture(x / z + side * rig.baseline / distance, y / z, 0.9 * rig.views[0][0, 0])
    return luma.round().astype(np.uint8)


# ---- Files: each writer gives their texts, in the order of --calib ----


def numbers(values, separator=", "):
    return separator.join(f"{value:.12g}" for value in np.ravel(values))


def middlebury(rig):
    cameras = ["; ".join(numbers(row, " ") for row in view) for view in rig.views]
    text = (
        f"cam0=[{cameras[0]}]\ncam1=[{cameras[1]}]\n"
        f"doffs={rig.views[1][0, 2] - rig.views[0][0, 2]:.6f}\nbaseline={1000 * rig.baseline:g}\n"
        f"width={rig.size[0]}\nheight={rig.size[1]}\nndisp=2\nvmin=0\nvmax=1\n"
    )
    return [text]


def kitti_projection(rig, camera):
    """The grey pair is twice as wide, and the colour pair starts beside the origin."""
    return rig.projection(camera % 2, 0.06 if camera > 1 else -camera * rig.baseline)


def kitti_raw(rig):
    text = "calib_time: 01-Feb-2020 10:20:30\ncorner_dist: 1.0e-01\n"
    for camera in range(4):
        side = camera % 2
        keys = {
            "S": rig.size if any(rig.distortions[0]) else (rig.size[0] + 40, rig.size[1] + 50),
            "K": rig.matrices[side],
            "D": rig.distortions[side],
            "S_rect": (rig.size[0] - 20, rig.size[1] - 20) if any(rig.distortions[0]) else rig.size,
            "R_rect": rig.turns[side],
            "P_rect": kitti_projection(rig, camera),
        }
        text += "".join(f"{key}_0{camera}: {numbers(value, ' ')}\n" for key, value in keys.items())
    return [text]


def kitti_odometry(rig):
    lines = [f"P{camera}: {numbers(kitti_projection(rig, camera), ' ')}\n" for camera in range(4)]
    return ["".join(lines) + f"Tr: {numbers(np.eye(3, 4), ' ')}\n"]


def kitti_object(rig):
    extra = f"R0_rect: {numbers(rotation([0, 0, 0.01]), ' ')}\nTr_velo_to_cam"
    return [kitti_odometry(rig)[0].replace("Tr", extra) + "\n"]


def yaml_keys(keys, tag=""):
    text = ""
    for key, value in keys.items():
        if isinstance(value, np.ndarray):
            rows, columns = np.atleast_2d(value).shape
            text += f"{key}:{tag}\n  rows: {rows}\n  cols: {columns}\n  data: [{numbers(value)}]\n"
        else:
            text += f"{key}: [{numbers(value)}]\n" if np.ndim(value) else f"{key}: {value}\n"
    return text


def storage(keys):
    return "%YAML:1.0\n" + yaml_keys(keys, " !!opencv-matrix")


def under(parent, text):
    """A YAML file's keys under one more."""
    return f"{parent}:\n" + textwrap.indent(text.removeprefix("%YAML:1.0\n"), "  ")


def intrinsics(rig, matrix=("M1", "M2"), distortion=("D1", "D2")):
    keys = dict(zip(matrix, rig.matrices)) | dict(zip(distortion, map(np.array, rig.distortions)))
    return keys | ({"distortion_model": rig.model} if rig.model == "equidistant" else {})


def extrinsics(rig):
    return {"R": rig.rotation, "T": rig.translation}


def projections(rig):
    return {"P1": rig.projection(0), "P2": rig.projection(1)}


def opencv_yaml(rig):
    size = {"image_width": rig.size[0], "image_height": rig.size[1]}
    return [storage(size | intrinsics(rig) | extrinsics(rig))]


def opencv_two_files(rig):
    turns = {"R1": rig.turns[0], "R2": rig.turns[1]}
    return [storage(intrinsics(rig)), storage(extrinsics(rig) | turns | projections(rig))]


def opencv_per_camera(rig):
    keys = intrinsics(rig)
    model = {"distortion_model": rig.model}
    cameras = [{"camera_matrix": keys[f"M{n}"], "dist_coeffs": keys[f"D{n}"]} for n in (1, 2)]
    return [*(storage(camera | model) for camera in cameras), storage(extrinsics(rig))]


def opencv_xml(rig):
    keys = intrinsics(rig, ("cameraMatrix1", "cameraMatrix2"), ("distCoeffs1", "distCoeffs2"))
    keys["imageSize"] = numbers(rig.size, " ")
    text = '<?xml version="1.0"?>\n<opencv_storage>\n'
    for key, value in (keys | extrinsics(rig)).items():
        if isinstance(value, np.ndarray):
            value = f"<rows>{len(value)}</rows><dt>d</dt><data>{numbers(value, ' ')}</data>"
        text += f"<{key}>{value}</{key}>\n"
    return [text + "</opencv_storage>\n"]


def opencv_json(rig):
    keys = intrinsics(rig, ("left_K", "right_K"), ("left_D", "right_D")) | extrinsics(rig)
    return [json.dumps(keys, indent="\t", default=np.ndarray.tolist)]


def in_base64(value, kind="d"):
    """As FileStorage::BASE64 has it."""
    elements = np.asarray(value, {"d": "<f8", "f": "<f4", "i": "<i4", "s": "<i2"}[kind])
    return base64.b64encode(f"1{kind}".ljust(24).encode() + elements.tobytes()).decode()


def base64_keys(rig, kind):
    keys = intrinsics(rig) | extrinsics(rig)
    size = {"image_size": in_base64(rig.size, "i")}
    return size | {key: in_base64(value, kind) for key, value in keys.items()}


def base64_yaml(rig, kind="d"):
    text = "%YAML:1.0\n---\n"
    for key, code in base64_keys(rig, kind).items():
        lines = textwrap.indent(textwrap.fill(code, 64), " " * 6)
        text += f"{key}: !!opencv-matrix\n   dt: {kind}\n   data: !!binary |\n{lines}\n"
    return [text]


def base64_xml(rig, kind="d"):
    keys = base64_keys(rig, kind)
    matrix = '<{0} type_id="opencv-matrix"><data type_id="binary">\n{1}\n</data></{0}>\n'
    text = "".join(matrix.format(key, textwrap.fill(code, 64)) for key, code in keys.items())
    return [f'<?xml version="1.0"?>\n<opencv_storage>\n{text}</opencv_storage>\n']


def base64_json(rig, kind="d"):
    keys = {key: {"data": f"$base64${code}"} for key, code in base64_keys(rig, kind).items()}
    return ["{ // a comment\n" + json.dumps(keys, indent=4)[1:]]


def opencv_projections(rig):
    return [storage(projections(rig))]


def opencv_q(rig):
    (focal, _, cx), (_, _, cy), _ = rig.views[0]
    last = np.array([0, 0, 1, rig.views[1][0, 2] - cx]) / rig.baseline
    return [storage({"Q": np.array([[1, 0, 0, -cx], [0, 1, 0, -cy], [0, 0, 0, focal], last])})]


def ros(rig):
    return [
        yaml_keys(
            {
                "image_width": rig.size[0],
                "image_height": rig.size[1],
                "camera_matrix": rig.matrices[side],
                "distortion_model": rig.model,
                "distortion_coefficients": np.array(rig.distortions[side]),
                "rectification_matrix": rig.turns[side],
                "projection_matrix": rig.projection(side),
            }
        )
        for side in (0, 1)
    ]


def ros_echo(rig, rois=((0, 0, 0, 0),) * 2, binning=(0, 0)):
    """Two messages of `rostopic echo` for each camera. A roi is x, y, width and height."""
    texts = []
    for side, (x, y, width, height) in enumerate(rois):
        message = (
            f"height: {rig.size[1]}\nwidth: {rig.size[0]}\n"
            f'distortion_model: "{rig.model}"\nD: [{numbers(rig.distortions[side])}]\n'
            f"K: [{numbers(rig.matrices[side])}]\nR: [{numbers(rig.turns[side])}]\n"
            f"P: [{numbers(rig.projection(side))}]\n"
            f"binning_x: {binning[0]}\nbinning_y: {binning[1]}\n"
            f"roi: \n  x_offset: {x}\n  y_offset: {y}\n  height: {height}\n  width: {width}\n"
            "  do_rectify: False\n---\n"
        )
        texts.append("".join(f"header: \n  seq: {seq}\n{message}" for seq in (7, 8)))
    return texts


def sensor_keys(rig, side, coefficients):
    return {
        "resolution": rig.size,
        "camera_model": "pinhole",
        "intrinsics": list(rig.matrices[side][[0, 1, 0, 1], [0, 1, 2, 2]]),
        "distortion_model": rig.model.replace("plumb_bob", "radial-tangential"),
        coefficients: rig.distortions[side],
    }


def rigid(turn, shift):
    return np.r_[np.c_[turn, shift], [[0, 0, 0, 1]]]


def euroc(rig):
    body = rigid(rotation([0.1, 0.2, 1.5]), [0.02, -0.06, 0.01])
    return [
        "%YAML:1.0\n"
        + yaml_keys({"T_BS": body @ rigid(rig.turns[side], [side * rig.baseline, 0, 0])})
        + yaml_keys(sensor_keys(rig, side, "distortion_coefficients"))
        for side in (0, 1)
    ]


def kalibr(rig):
    text = ""
    for side in (0, 1):
        lines = yaml_keys(sensor_keys(rig, side, "distortion_coeffs")).splitlines()
        text += f"cam{side}:\n" + "".join(f"  {line}\n" for line in lines)
    rows = rigid(rig.rotation, rig.translation)
    return [text + "  T_cn_cnm1:\n" + "".join(f"  - [{numbers(row)}]\n" for row in rows)]


TEXT_FORMS = [middlebury, kitti_raw, kitti_odometry, kitti_object]
RAW_FORMS = [
    *(opencv_yaml, opencv_two_files, opencv_per_camera, opencv_xml, opencv_json),
    *(ros, euroc, kalibr),
]
FORMS = [*TEXT_FORMS, *RAW_FORMS, opencv_projections, opencv_q]
