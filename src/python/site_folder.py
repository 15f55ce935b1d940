"""site_folder.py PREFIX: prints the folder for Python packages, relative to that prefix.

The exit status is 0 if this Python searches there by itself, and 3 if it needs PYTHONPATH.
sysconfig cannot tell: on Debian it names folders that the system's Python never searches.
"""

import site
import sys
from pathlib import Path

if __name__ == "__main__":
    prefix = Path(sys.argv[1])
    searched = site.getsitepackages()
    if sys.prefix == sys.base_prefix:  # not a virtual environment
        searched.append(site.getusersitepackages())
    for folder in map(Path, searched):
        # /usr/local/lib lies under /usr, but is not that prefix's.
        if prefix / "lib" in folder.parents or prefix / "lib64" in folder.parents:
            print(folder.relative_to(prefix))
            sys.exit(0)
    print(f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages")
    sys.exit(3)
