"""The files that a suite supplies to its candidates' pages."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.folder import file_inside


class Assets(NamedTuple):
    paths: Sequence[Path] = ()  # files and folders
    suite_root: Path = Path()

    def find(self, relative: str) -> Path | None:
        """An asset answers both from the top of the site and under its own path in the suite."""
        places = []
        for asset in self.paths:
            own_path = os.path.relpath(self.suite_root / relative, asset)
            if asset.is_dir():
                places += [(asset, relative), (asset, own_path)]
            elif own_path == "." or relative == asset.name:
                places.append((asset.parent, asset.name))
        return next(filter(None, (file_inside(root, name) for root, name in places)), None)


NO_ASSETS = Assets()
