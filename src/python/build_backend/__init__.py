"""The hooks of PEP 517, through which pip builds bmatch. The Autotools do the work."""

from __future__ import annotations

import base64
import hashlib
import platform
import re
import shlex
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path
from typing import NoReturn, Optional, Union

from . import autotools, metadata

Settings = Optional[dict[str, Union[str, list[str]]]]


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    for name, content in metadata.dist_info(wheel_tag()).items():
        path = Path(metadata_directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return f"{metadata.release()}.dist-info"


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    files = autotools.build_package(configure_arguments(config_settings))
    name = f"{metadata.release()}-{wheel_tag()}.whl"
    write_wheel(Path(wheel_directory, name), files | metadata.dist_info(wheel_tag()))
    return name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """The release that `make dist` packs, and PKG-INFO."""
    name = f"{metadata.release()}.tar.gz"
    with autotools.release_tree(metadata.release()) as tree:
        (tree / "PKG-INFO").write_bytes(metadata.core_metadata())
        with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
            archive.add(tree, tree.name, filter=without_owner)
    return name


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> NoReturn:
    sys.exit(
        "bmatch has no editable install. Leave out -e; or, to work on the package, run\n"
        "./quickstart and put build/python on PYTHONPATH: it links to the sources."
    )


def configure_arguments(settings: Settings) -> list[str]:
    """The words of each `--config-settings configure=ARGUMENTS`."""
    values = (settings or {}).get("configure", [])
    return shlex.split(values if isinstance(values, str) else " ".join(values))


def wheel_tag() -> str:
    """ctypes loads the library, so it is tied to a platform but to no version of Python."""
    system = sysconfig.get_platform()
    if system.startswith("macosx"):  # Python may be a universal binary, which the library is not
        system = f"macosx-{platform.mac_ver()[0].split('.')[0]}.0-{platform.machine()}"
    return "py3-none-" + re.sub(r"\W", "_", system).lower()


def write_wheel(path: Path, files: dict[str, bytes]) -> None:
    record, lines = f"{metadata.release()}.dist-info/RECORD", []
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    lines.append(f"{record},,\n")
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (files | {record: "".join(lines).encode()}).items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that builds can be compared
            entry.external_attr = 0o100644 << 16  # a regular file, rw-r--r--
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
