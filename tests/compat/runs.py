"""The commands that wrote 0.1.0/outputs, each run among the files of 0.1.0/inputs.

They are grouped by what a later version owes them. Each has a folder under its own name.
"""

STEREO = "--method block --raw --prefilter none --window 5"
MOTION = "--search full --raw --prefilter none --block 8 --radius 5"
PAIR = f"left.png right.png {STEREO}"
MASKED = f"{PAIR} --range 0:15 --mask mask.png"
CLIP = f"--split sbs clip.y4m {STEREO} --range 0:7"
RIG = "--focal 128 --baseline 0.08"


def each(option: str, stem: str, extensions: str) -> str:
    return " ".join(f"{option} {stem}.{extension}" for extension in extensions.split())


# The same layout and values.
EXACT = {
    "disparity": f"stereo {MASKED} {each('-o', 'disparity', 'png pfm npy')}",
    "half": f"{MASKED} {RIG} --half --output half.npy --depth half-depth.npy",
    "scaled": f"{MASKED} --png-scale 16 -o scaled.png",
    "offset": f"{PAIR} --range=-8:15 --png-scale 100:-9 -o offset.png",
    "refitted": f"{PAIR} --swap --range=-15:0 -o refitted.png",
    "ssd": f"{PAIR} --range 2:12 --cost ssd -o ssd.png",
    "view": f"{PAIR} --range 0:15 --view right --right-mask mask.png -o view.png",
    "stacked": f"--split tb stacked.png {STEREO} --range 0:15 -o stacked-map.png",
    "unnamed": f"{PAIR} --range 0:15 --format png -o unnamed",
    "status": f"{MASKED} {each('--status', 'status', 'png pgm npy')}",
    "depth": f"{MASKED} --calib calib.txt {each('--depth', 'depth', 'png pfm npy')}",
    "unit": f"{MASKED} --calib calib.txt --calib-unit cm --depth unit.png",
    "doffs": f"{MASKED} {RIG} --doffs 2.5 --depth doffs.png",
    "cloud": f"{MASKED} --calib calib.txt --cloud cloud.ply",
    "rectified": f"{MASKED} {RIG} {each('--rectified-left', 'rectified', 'png pgm npy')}"
    " --rectified-right rectified-right.png",
    "deep": f"deep.png deep.png {RIG} {each('--rectified-left', 'deep-view', 'png pgm npy y4m')}",
    "video": f"{CLIP} {RIG} --status video-status.y4m --rectified-left video-view.y4m",
    "listed": f"--list list.txt {STEREO} --range 0:15 -o listed-%d-{{name}}.png",
    "shard": f"{CLIP} --shard 1/3 -o shard-{{shard}}-%02d.png",
    "batch": f"{CLIP} --frames 0:1 -o batch-%d.png --json=batch.jsonl",
    "flow": f"motion a.png b.png {MOTION} {each('-o', 'flow', 'flo png npy')}",
    "flow-half": f"motion a.png b.png {MOTION} --half -o flow-half.npy",
    "predicted": f"motion a.png b.png {MOTION} {each('--predicted', 'predicted', 'png pgm npy')}",
    "vectors": f"motion clip.y4m {MOTION} -o vectors.csv --predicted vectors-predicted.y4m",
    "ffmpeg": f"motion a.png b.png a.png {MOTION} --cost ssd --csv-style ffmpeg -o ffmpeg.csv",
}

# The same layout and size; the values may improve, and JPEG's depend on its encoder.
SIZED = {
    "fine": f"left.png right.png --no-fill {each('-o', 'fine', 'png pfm npy')}",
    "fine-flow": f"motion a.png b.png {each('-o', 'fine-flow', 'flo png')}",
    "fine-vectors": "motion a.png b.png -o fine-vectors.csv",
    "confidence": f"left.png right.png {each('--confidence', 'confidence', 'png pgm npy')}",
    "sureness": "--split sbs clip.y4m --confidence sureness.y4m",
    "lossy": f"{MASKED} {RIG} --rectified-left lossy.jpg",
    "lossy-grey": f"motion a.png b.png {MOTION} --predicted lossy-grey.jpeg",
}

# The same layout; a legend may change the size.
PICTURES = {
    "preview": f"{MASKED} {each('--preview', 'preview', 'png jpg ppm')}",
    "arrows": f"motion a.png b.png {MOTION} --preview-style arrows --preview arrows.png",
    "wheel": f"motion a.png b.png {MOTION} --preview-style wheel --preview wheel.png",
    "film": f"{CLIP} --frames 0:1 --preview film.y4m",
}

# The same keys and types. Each is run with --json=NAME.jsonl.
REPORTS = {
    "stereo": f"{MASKED} --calib calib.txt --verify -o report.pfm",
    "warned": f"left.png left.png {RIG} -o report.pfm",
    "motion": "motion a.png b.png --verify -o report.flo",
    "eval": "eval truth.png truth.png --mask mask.png",
    "info": "info",
    "bench": "bench stereo left.png right.png --window 3 --range 0:7 --backend cpu",
}

# Fails on the last of its frames, and so leaves a mark beside its CSV.
BROKEN_OFF = f"motion a.png b.png c.png {MOTION} -o gaps.csv"

COMMANDS = ["stereo", "motion", "eval", "bench", "info"]
