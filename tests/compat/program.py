"""Runs the program that BMATCH names."""

import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[1] / "data"
RELEASE = HERE / "0.1.0"
INPUTS = RELEASE / "inputs"
OUTPUTS = RELEASE / "outputs"

# Absolute, as the tests change folder.
BMATCH = os.path.abspath(os.environ["BMATCH"])


def run(
    line: str, *more: object, status: int = 0, program: str | Path = BMATCH, **options: Any
) -> subprocess.CompletedProcess[bytes]:
    """The arguments are the words of `line`, then `more`. Checks the exit status."""
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("input", b"")
    command = [str(program), *shlex.split(line), *map(str, more)]
    done = subprocess.run(command, stderr=subprocess.PIPE, timeout=600, check=False, **options)
    assert done.returncode == status, (command, done.returncode, done.stderr)
    return done


def records(line: str, *more: object, **options: Any) -> list[dict[str, Any]]:
    """The objects that --json prints."""
    return [json.loads(row) for row in run(line, *more, "--json", **options).stdout.splitlines()]
