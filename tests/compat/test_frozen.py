"""The frozen files stay as they are: a failing pin is never mended by writing them again."""

import hashlib

from program import RELEASE


def test_no_frozen_file_was_changed_added_or_lost():
    names = sorted(str(path.relative_to(RELEASE)) for path in RELEASE.rglob("*") if path.is_file())
    contents = b"".join(name.encode() + (RELEASE / name).read_bytes() for name in names)
    assert hashlib.sha256(contents).hexdigest()[:16] == "300153a7c44aa55c"
