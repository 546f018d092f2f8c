"""The `exports` field of a package.json, after PACKAGE_EXPORTS_RESOLVE in Node's documentation of modules."""

from collections.abc import Collection

from htmleval.npm.package import Package
from htmleval.verdict import Json


def subpaths(package: Package) -> Json:
    """The field in its long form, in which each key is a subpath."""
    exports = package.manifest.get("exports")
    if isinstance(exports, dict) and any(key.startswith(".") for key in exports):
        return exports
    return {".": exports} if exports else {}


def exported(package: Package, path: str, conditions: Collection[str], *, patterns: bool = True) -> str | None:
    """The file that the package exports under a path, which is empty for the package itself."""
    exports, subpath = subpaths(package), f"./{path}" if path else "."
    if subpath in exports:
        return _target(exports[subpath], conditions)
    most_specific_first = sorted(exports, key=lambda key: (key.find("*"), len(key)), reverse=True)
    for key in most_specific_first if patterns else ():
        before, star, after = key.partition("*")
        if star and subpath.startswith(before) and subpath.endswith(after) and len(subpath) >= len(key):
            target = _target(exports[key], conditions)
            return target and target.replace("*", subpath.removeprefix(before).removesuffix(after))
    return None


def _target(value: object, conditions: Collection[str]) -> str | None:
    if isinstance(value, dict):
        value = [choice for condition, choice in value.items() if condition in conditions]
    if isinstance(value, list):
        return next(filter(None, (_target(choice, conditions) for choice in value)), None)
    return value if isinstance(value, str) else None
