"""The React components that a design system ships around its custom elements, as `WaButton` is around `wa-button`."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from htmleval.artifact.script.imports import Origin
from htmleval.errors import CheckError
from htmleval.kits.manifest import Manifest
from htmleval.kits.node import package_json


def packages_of(path: Path, text: str) -> set[str]:
    """The npm package that a valid manifest is of: the one that it names, and the one that it lies in."""
    described = [json.loads(text).get("package")]
    with suppress(CheckError):
        described += [package_json(near) for near in path.absolute().parents if (near / "package.json").is_file()][:1]
    return {str(found["name"]) for found in described if isinstance(found, dict) and found.get("name")}


def hyphenated(name: str) -> str:
    """`wa-qr-code` for `WaQrCode`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", name).lower()


def squeezed(name: str) -> str:
    """The same for a tag or an event and for the name that a wrapper gives it."""
    return name.replace("-", "").lower()


class Wrappers:
    def __init__(self, manifest: Manifest, packages: Collection[str]) -> None:
        self.packages = packages
        self.prefixes = tuple(sorted({tag.partition("-")[0] + "-" for tag in manifest}))
        self._tags = {squeezed(tag): tag for tag in manifest}

    def tag_of(self, local_name: str, trail: list[Origin]) -> str | None:
        """The element that an imported component stands for, which may be an invented one.

        A name alone proves nothing: `SlMenu` is Shoelace's menu, and also an icon of react-icons.
        """
        found = next((found for found in trail if self._is_ours(found.module) and len(found.path) == 1), None)
        if found is None:
            return None
        is_default = found.path == ("default",)
        name = _file_name(found.module) if is_default else found.path[0]
        real = (self._tags.get(squeezed(prefix + name)) for prefix in ("", *self.prefixes))
        claimed = hyphenated(local_name if is_default else name)
        return next(filter(None, real), claimed if claimed.startswith(self.prefixes) else None)

    def is_named_like_one(self, name: str) -> bool:
        return squeezed(name) in self._tags

    def _is_ours(self, module: str) -> bool:
        """By the package's name, or by its address on a CDN."""
        patterns = (rf"(?:https?://.*/|.*node_modules/)?{re.escape(name)}(?:[@/]|$)" for name in self.packages)
        return any(re.match(pattern, module) for pattern in patterns)


def _file_name(module: str) -> str:
    """`button` for `kit/react/button/index.js`."""
    return re.sub(r"(?:/index)?(?:\.\w+)*(?:/\+esm)?$", "", module).rpartition("/")[2]
