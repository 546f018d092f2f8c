"""A component's stylesheets: those that it never imports, and Tailwind, which models take for granted."""

import posixpath
import re
from collections.abc import Iterable

from htmleval.apps.modules import Module
from htmleval.apps.overlay import Overlay

TAILWIND_3 = "https://cdn.tailwindcss.com"
_TAILWIND_4 = "https://cdn.jsdelivr.net/npm/@tailwindcss/browser@4"
_DIRECTIVE = re.compile(r"@(?:tailwind|apply|theme)\b")
# Not all of Tailwind: enough that any component which is styled with it has one.
_UTILITY = re.compile(
    r"(?:[\w-]+:)*(?:flex|grid|hidden|sr-only|(?:[pm][xytrbl]?|gap|space-[xy]|[wh]|grid-cols)-[\d.]+|[wh]-(?:full|screen)"
    r"|(?:bg|text|border)-(?:white|black|[a-z]+-\d{2,3})|text-(?:xs|sm|lg|\d?xl)|font-(?:medium|semibold|bold)"
    r"|rounded-(?:md|lg|\d?xl|full)|min-h-screen|mx-auto|items-center|justify-(?:between|center))"
)


def unimported_sheets(overlay: Overlay, modules: Iterable[Module]) -> list[str]:
    """The candidate's stylesheets that a `main.jsx` would import, had it written one."""
    imported = {posixpath.basename(path) for module in modules for path in module.imports}
    sheets = [path for path in overlay.names if path.endswith(".css") and not path.endswith(".module.css")]
    return [path for path in sheets if posixpath.basename(path) not in imported]


def is_tailwind_import(specifier: str) -> bool:
    return specifier.partition("/")[0] == "tailwindcss"


def without_imports(styles: str, specifiers: Iterable[str]) -> str:
    """For sheets of packages, which come with the libraries. esbuild writes each `@import` on a line of its own."""
    for specifier in specifiers:
        styles = re.sub(rf'(?m)^@import "{re.escape(specifier)}".*\n', "", styles)
    return styles


def tailwind_asked_for(styles: str, imported: Iterable[str]) -> str | None:
    """The URL of the Tailwind that the stylesheets are written for."""
    imports = list(filter(is_tailwind_import, imported))
    if "tailwindcss" in imports or "@theme" in styles:
        return _TAILWIND_4
    return TAILWIND_3 if imports or _DIRECTIVE.search(styles) else None


def has_undefined_utilities(modules: Iterable[Module], styles: str) -> bool:
    """Whether a class has the form of Tailwind's, and no stylesheet defines it, as Bootstrap's does `p-3`."""
    utilities = {name for module in modules for name in module.class_names if _UTILITY.fullmatch(name)}
    unescaped = styles.replace("\\", "")
    return any(not re.search(rf"\.{re.escape(name)}(?![\w-])", unescaped) for name in utilities)
