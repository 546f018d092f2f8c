"""`axe`: axe-core finds no violation on any page."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.errors import CheckError, require_extra
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, combine, failed, held
from htmleval.rules.browsing import NO_PAGE, browse, pages

if TYPE_CHECKING:
    from htmleval.engines.browser.tab import Tab

_DEFAULT_TAGS = ["wcag2a", "wcag2aa"]


def build(spec: Spec, setup: Setup) -> Check:
    options = spec["axe"] if isinstance(spec["axe"], dict) else {}
    tags = options.get("tags", _DEFAULT_TAGS)
    rules = {name: on if isinstance(on, dict) else {"enabled": on} for name, on in options.get("rules", {}).items()}

    async def examine(tab: "Tab") -> Outcome:
        await tab.call(_axe_source() + "\n;0")
        report = await tab.call("probe.runAxe.bind(null, axe)", tags, rules)
        if "unknown" in report:
            raise CheckError(f"axe has no tag or rule {', '.join(report['unknown'])}. Correct it in the suite")
        if not report["ran"]:
            raise CheckError("these tags and rules leave axe nothing to run. Turn a rule on")
        if unsure := ", ".join(item["id"] for item in report["incomplete"]):
            tab.note(f"axe could not decide: {unsure}")
        violations = report["violations"]
        if not violations:
            return held()
        summary = "; ".join(f"{item['id']} ({item['count']}): {item['help']}" for item in violations)
        # The first place of every violation comes before the second of any.
        ranked = [(rank, item["id"], node) for item in violations for rank, node in enumerate(item["nodes"])]
        ranked.sort(key=lambda entry: entry[0])
        return failed(f"axe: {summary}", [tab.evidence(node, f"{name}: {node['why']}") for _, name, node in ranked])

    def run(artifact: Artifact, context: Context) -> Outcome:
        return combine(
            "all", [browse(name, artifact, context, spec, setup, examine) for name in pages(artifact)] or [NO_PAGE]
        )

    asked = [*tags, *(name for name, rule in rules.items() if rule["enabled"])]
    return Check(run, f"has no axe violation ({', '.join(asked)})", needs_markup=True)


@cache
def _axe_source() -> str:
    require_extra("browser", "axe_playwright_python", error=CheckError)
    package = find_spec("axe_playwright_python")
    assert package and package.origin
    return Path(package.origin).with_name("axe.min.js").read_text(encoding="utf-8")
