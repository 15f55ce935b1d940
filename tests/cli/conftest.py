import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Each test starts in an empty folder, so that names can be as short as users type them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BMATCH_ISA", raising=False)
