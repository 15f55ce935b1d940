import shutil

import pytest
from program import INPUTS


@pytest.fixture(autouse=True)
def among_the_inputs(tmp_path, monkeypatch):
    """Each test starts in a folder of its own that holds the frozen inputs."""
    for path in INPUTS.iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BMATCH_ISA", raising=False)
