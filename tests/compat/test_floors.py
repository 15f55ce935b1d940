"""No real scene gets worse unnoticed."""

import os

import floors
import pytest

pytestmark = pytest.mark.skipif(
    not os.environ.get("BMATCH_TEST_DATA"), reason="needs the real data: set BMATCH_TEST_DATA"
)


@pytest.mark.parametrize(("scene", "most"), floors.floors().items())
def test_the_default_result_is_accurate(scene, most):
    if not (floors.DATA / scene).is_dir():
        pytest.skip(f"needs the real data: {scene}")
    assert floors.error_on(scene) <= most
