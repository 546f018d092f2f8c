"""The files that a suite supplies to its candidates' pages."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.folder import file_digest, file_inside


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

    def has(self, file: Path, relative: str, page: Path) -> bool:
        """Whether a file that the page loads is an asset, or a copy of one. The page's own folder is no asset."""
        others = [asset for asset in self.paths if not page.resolve().is_relative_to(asset.resolve())]
        twin = self._replace(paths=others).find(relative)
        is_among_them = any(file.is_relative_to(asset.resolve()) for asset in others)
        return is_among_them or (twin is not None and file_digest(twin) == file_digest(file))


NO_ASSETS = Assets()
