"""Add Material Design icons by name: `uv run python packaging/add_icons.py content-save redo`.

It needs npm, through which their makers publish them.
"""

import sys
import tarfile
import tempfile
from pathlib import Path

from commands import ROOT, output

RELEASE = "@mdi/svg@7.4.47"  # as credited beside the icons


def add(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        packed = output("npm", "pack", "--silent", RELEASE, cwd=folder).strip()
        with tarfile.open(Path(folder, packed)) as archive:
            for name in names:
                try:
                    drawing = archive.extractfile(f"package/svg/{name}.svg").read()
                except KeyError:
                    sys.exit(f"Material Design has no icon named {name}.")
                (ROOT / f"nnstudio/content/icons/{name}.svg").write_bytes(drawing)


if __name__ == "__main__":
    add(sys.argv[1:] or sys.exit(__doc__))
