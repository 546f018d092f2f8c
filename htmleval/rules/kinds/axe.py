"""`axe`: axe-core finds no violation on any page."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from htmleval.artifact import Artifact
from htmleval.browser.options import BrowserOptions
from htmleval.options import Keywords, option, options
from htmleval.rules import Context, Kind, Need, Outcome, all_of, failed, passed
from htmleval.rules.browsing import NO_PAGE, browse, pages

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab


Standard = Literal[
    "wcag2a", "wcag2aa", "wcag2aaa", "wcag21a", "wcag21aa", "wcag21aaa", "wcag22a", "wcag22aa", "wcag22aaa"
]
_VERSIONS = ("wcag2", "wcag21", "wcag22")
_LEVELS = ("a", "aa", "aaa")

# As axe-core's own configuration writes it.
Switch = Annotated[
    Mapping[str, Any], Keywords({"required": ["enabled"], "properties": {"enabled": {"type": "boolean"}}})
]


@options
class AxeOptions:
    """Which of axe-core's rules are run."""

    standard: Standard | None = option(
        "A WCAG version and level, with all that lie beneath it. With no tags, the default is wcag22aa.", default=None
    )
    tags: tuple[str, ...] | None = option("axe-core tags, which are added to the standard.", default=None)
    rules: Mapping[str, bool | Switch] = option("Single axe rules, turned on or off.", default={})

    @property
    def own_tags(self) -> tuple[str, ...]:
        return self.tags or ()

    @property
    def wcag(self) -> Standard | None:
        return self.standard or ("wcag22aa" if self.tags is None else None)

    @property
    def standard_tags(self) -> list[str]:
        """axe-core tags a rule only with the version and level that brought it in."""
        if not self.wcag:
            return []
        version = self.wcag.rstrip("a")
        versions = _VERSIONS[: _VERSIONS.index(version) + 1]
        levels = _LEVELS[: _LEVELS.index(self.wcag.removeprefix(version)) + 1]
        return [version + level for version in versions for level in levels]

    @property
    def switches(self) -> dict[str, bool]:
        return {name: on if isinstance(on, bool) else on["enabled"] for name, on in self.rules.items()}


@options
class Axe(Kind, BrowserOptions):
    axe: AxeOptions | Literal[True] = option("axe-core finds no violation.")

    @property
    def needs(self) -> Need:
        return Need.MARKUP | Need.BROWSER

    @property
    def wants(self) -> str:
        chosen = self._chosen
        asked = [chosen.wcag, *chosen.own_tags, *(name for name, on in chosen.switches.items() if on)]
        return f"has no axe violation ({', '.join(filter(None, asked))})"

    @property
    def warnings(self) -> tuple[str, ...]:
        tags = {*self._chosen.own_tags, *self._chosen.standard_tags}
        later = [tag for tag in get_args(Standard) if tag in tags and not tag.startswith("wcag2a")]
        if not later or "wcag2a" in tags:
            return ()
        return (
            f'the axe tag "{later[-1]}" runs only the few rules that its version added. '
            f'For all of that level, write "standard": "{later[-1]}".',
        )

    @property
    def _chosen(self) -> AxeOptions:
        return AxeOptions() if self.axe is True else self.axe

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        outcomes = [browse(name, artifact, context, self, self, self._examine) for name in pages(artifact, context)]
        return all_of(outcomes or [NO_PAGE])

    async def _examine(self, tab: Tab) -> Outcome:
        from htmleval.browser.axe import find_violations

        chosen = self._chosen
        violations = await find_violations(tab, chosen.own_tags, chosen.standard_tags, chosen.switches)
        if not violations:
            return passed()
        summary = "; ".join(f"{each.rule} ({each.count}): {each.help}" for each in violations)
        # The first place of every violation comes before the second of any.
        by_rank = zip_longest(*(each.places for each in violations))
        return failed(f"axe: {summary}", [place for places in by_rank for place in places if place])
