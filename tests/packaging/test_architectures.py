"""Which GPU architectures configure chooses, by toolkit, host and the GPUs present."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(os.environ["BMATCH_SOURCE_DIR"], "src/gpu/architectures")

# What nvcc --list-gpu-code gives, in its order.
TOOLKITS = {
    "11.8": "35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90",
    "12.9": "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}


def choose(toolkit, *arguments):
    codes = "".join(f"sm_{arch}\n" for arch in TOOLKITS[toolkit].split())
    return subprocess.check_output(["sh", SCRIPT, *arguments], input=codes, text=True).strip()


@pytest.mark.parametrize(
    ("toolkit", "cpu", "chosen"),
    [
        ("11.8", "x86_64", "61 70 80 90"),
        ("12.9", "x86_64", "61 70 80 90 100 120"),
        ("13.0", "x86_64", "75 80 90 100 120"),
        ("12.9", "aarch64", "61 62 70 72 80 87 90 100 101 120"),
        ("13.0", "aarch64", "75 80 87 88 90 100 110 120"),
    ],
)
def test_all_is_the_first_of_each_family_and_on_arm_the_embedded(toolkit, cpu, chosen):
    assert choose(toolkit, "all", cpu) == chosen


@pytest.mark.parametrize(
    ("toolkit", "answer", "chosen"),
    [
        ("13.0", "echo 9.0", "90"),
        ("13.0", "echo 12.0; echo 8.6; echo 8.6", "86 120"),
        ("13.0", "echo 8.7", "87"),
        ("11.8", "echo 12.0", "90"),
        ("12.9", "echo 11.0", "103"),
        ("13.0", "echo 6.1", ""),  # configure then tries the next compiler
        ("13.0", "echo 6.1; echo 8.9", "89"),
        ("12.9", "echo 5.2", "61"),
        ("13.0", "echo 'NVIDIA-SMI has failed'; exit 9", "75"),
        ("12.9", "exit 127", "61"),
    ],
)
def test_native_follows_the_gpus(tmp_path, monkeypatch, toolkit, answer, chosen):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{answer}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert choose(toolkit, "native", "x86_64") == chosen
