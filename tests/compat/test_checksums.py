"""Results on the samples: the exact modes never change, and the others only on purpose."""

import checksums
import pytest
from program import RELEASE

EXACT = checksums.read(RELEASE / "exact.txt")
CURRENT = checksums.read(checksums.RESULTS)


@pytest.mark.parametrize("command", checksums.exact_modes())
def test_an_exact_mode_never_changes(command):
    assert checksums.checksum(command) == EXACT[command]


@pytest.mark.parametrize("command", CURRENT)
def test_a_result_changes_only_on_purpose(command):
    assert checksums.checksum(command) == CURRENT[command], "see tests/compat/README"
