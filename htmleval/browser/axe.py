"""Running axe-core on a tab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from htmleval.browser.settling import scroll_through
from htmleval.browser.tab import Tab
from htmleval.errors import CheckError
from htmleval.verdict import Evidence


@dataclass(frozen=True)
class Violation:
    rule: str
    help: str
    count: int
    places: tuple[Evidence, ...]  # of the first few elements


async def find_violations(
    tab: Tab, tags: Sequence[str], standard_tags: Sequence[str], switches: Mapping[str, bool]
) -> list[Violation]:
    """Amid steps it does not scroll, since that would close the very menu or picker that is to be judged."""
    may_scroll = not tab.is_in_use
    if may_scroll:
        await scroll_through(tab)
    if not await tab.call("probe.hasAxe()"):
        await tab.call(_source() + "\n;0")  # the script's value is sent back, so it must be a small one
    rules = {name: {"enabled": on} for name, on in switches.items()}
    report = await tab.call("probe.runAxe", tags, standard_tags, rules, may_scroll)
    if "unknown" in report:
        raise CheckError(f"axe has no tag or rule {', '.join(report['unknown'])}. Correct it in the suite")
    if not report["ran"]:
        raise CheckError("these tags and rules leave axe nothing to run. Turn a rule on")
    tab.record.packages = (f"axe-core@{report['version']}",)
    if report["undecided"]:
        tab.note(f"axe could not decide: {', '.join(report['undecided'])}")
    return [
        Violation(
            found["id"],
            found["help"],
            found["count"],
            tuple(tab.evidence(node, f"{found['id']}: {node['why']}") for node in found["nodes"]),
        )
        for found in report["violations"]
    ]


@cache
def _source() -> str:
    package = find_spec("axe_playwright_python")
    assert package and package.origin
    return Path(package.origin).with_name("axe.min.js").read_text(encoding="utf-8")
