import os
import sys
from pathlib import Path

import pytest

# The program's tests lend their helpers and their rigs.
sys.path.append(f"{os.environ.get('BMATCH_SOURCE_DIR', Path(__file__).parents[2])}/tests/cli")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BMATCH_ISA", raising=False)
