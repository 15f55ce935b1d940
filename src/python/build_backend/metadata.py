"""The package's metadata, from pyproject.toml and configure.ac in the current folder."""

import re
import sys
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def project() -> Any:
    return tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]


def version() -> str:
    text = Path("configure.ac").read_text("utf-8")
    return str(re.findall(r"AC_INIT\(\[\w+\], \[(.*?)\]", text)[0])


def release() -> str:
    return f"{project()['name']}-{version()}"


def core_metadata() -> bytes:
    """A wheel's METADATA, and an sdist's PKG-INFO."""
    table = project()
    fields = {
        "Metadata-Version": ["2.4"],
        "Name": [table["name"]],
        "Version": [version()],
        "Summary": [table["description"]],
        "Keywords": [",".join(table["keywords"])],
        "License-Expression": [table["license"]],
        "License-File": table["license-files"],
        "Classifier": table["classifiers"],
        "Requires-Python": [table["requires-python"]],
        "Requires-Dist": table["dependencies"],
        "Description-Content-Type": [table["readme"]["content-type"]],
    }
    header = "".join(f"{name}: {value}\n" for name, values in fields.items() for value in values)
    return f"{header}\n".encode() + Path(table["readme"]["file"]).read_bytes()


def dist_info(tag: str) -> dict[str, bytes]:
    """The files of a wheel's .dist-info, all but RECORD, by their paths in the wheel."""
    wheel = f"Wheel-Version: 1.0\nGenerator: bmatch\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files = {"METADATA": core_metadata(), "WHEEL": wheel.encode()}
    files |= {f"licenses/{name}": Path(name).read_bytes() for name in project()["license-files"]}
    return {f"{release()}.dist-info/{name}": content for name, content in files.items()}
