"""Matching locators against templates, whose elements are known only in part and lie in several components."""

from collections import Counter
from collections.abc import Callable, Iterator

from htmleval.artifact.folding import fold
from htmleval.artifact.html.tree import Element, Tree
from htmleval.artifact.script.values import HOLE
from htmleval.artifact.templates.run_time import RunTime
from htmleval.artifact.templates.selecting import Reach, select
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.count import Count
from htmleval.rules.context import Context
from htmleval.rules.doubt import undecided
from htmleval.rules.locating.finder import Finder, Match, Objection, has_words
from htmleval.rules.locating.locator import ByRole, Filters, Locator, Wording
from htmleval.rules.outcome import LEFT_OUT, Outcome, passed

_SETS_THE_STATE = {"expanded": ("open",), "level": ()}  # besides its aria- attribute, where not that of its own name


class TemplateFinder(Finder):
    """With a wider reach than CERTAIN, it lets through what it cannot rule out."""

    def __init__(self, tree: TemplateTree, run_time: RunTime, reach: Reach) -> None:
        super().__init__(tree)
        self.template, self.run_time, self.reach = tree, run_time, reach
        self.is_lenient = reach is not Reach.CERTAIN

    def select(self, selector: str) -> list[Element]:
        return select(self.run_time, self.template, selector, self.reach)

    def admits(self, values: list[str]) -> bool:
        return self.reach is Reach.POSSIBLE or (self.is_lenient and any(map(self.run_time.string_with, values)))

    def candidates(self, locator: Locator) -> list[Element]:
        found = super().candidates(locator)
        if not isinstance(locator, ByRole):
            return found
        if not self.is_lenient:
            return [element for element in found if not _has_unknown_role(element)]
        known = set(found)
        return [near for near in self.tree.elements() if near in known or self._may_have(near, locator.roles)]

    def _may_have(self, element: Element, roles: tuple[str, ...]) -> bool:
        run_time = self.run_time
        if self.reach is Reach.LIKELY:
            return run_time.is_unknown(element, "role") and any(map(run_time.string_with, roles))
        names = ("role", "type") if element.tag == "input" else ("role",)
        return run_time.is_foreign(element) or any(run_time.is_unknown(element, name) for name in names)

    def _wrong_visibility(self, filters: Filters, element: Element, even_unexposed: bool) -> Iterator[Objection]:
        may_hide = any(self.run_time.is_unknown(element, name) for name in ("hidden", "style", "aria-hidden", "inert"))
        if not (may_hide and self.reach is Reach.POSSIBLE and False in (filters.visible, filters.exposed)):
            yield from super()._wrong_visibility(filters, element, even_unexposed)

    def _wrong_words(self, filters: Filters, match: Match, wording: Wording) -> Iterator[Objection]:
        objections = list(super()._wrong_words(filters, match, wording))
        element, wanted = match.element, fold(wording.words)
        if not objections or (self.is_hidden(element) and filters.visible is not False):
            yield from objections
            return
        written = self._words(match, wording, include_hidden=False)
        passed_in = self.run_time.words_passed_to(element, is_named=wording.noun != "text" and HOLE in written)
        if any(
            has_words(fold(text), wanted, exact=filters.exact, ignore_case=filters.ignore_case) for text in passed_in
        ):
            return
        if not (self.is_lenient and self._may_say(element, wording, written)):
            yield from objections

    def _may_say(self, element: Element, wording: Wording, written: str) -> bool:
        """Only words that the code has somewhere can fill a hole."""
        run_time = self.run_time
        family = [element, *run_time.inside(element)]
        is_open = HOLE in written or any(run_time.is_open(near) or run_time.is_foreign(near) for near in family)
        if wording.noun != "text" and run_time.may_be_labelled(element):
            is_open, family = True, list(run_time.tree_of)
        may_be_passed_on = run_time.is_foreign(element) or (wording.noun != "text" and not written)
        if is_open and may_be_passed_on and any(fold(wording.words) in fold(near.text) for near in family):
            return True
        return is_open and (bool(run_time.string_with(wording.words)) or run_time.completes(wording.words, written))

    def _wrong_state(self, element: Element, state: str, wanted: object) -> Iterator[Objection]:
        names = (f"aria-{state}", *_SETS_THE_STATE.get(state, (state,)))
        if self.is_lenient:
            if not self.run_time.is_foreign(element) and not any(self.run_time.is_unknown(element, n) for n in names):
                yield from super()._wrong_state(element, state, wanted)
            elif self.reach is Reach.LIKELY:
                yield Objection(f"is {state} only if run time says so")
        elif any(HOLE in (element.attr(name) or "") for name in names):
            yield Objection(f"is {state} only if run time says so")
        else:
            yield from super()._wrong_state(element, state, wanted)

    def _wrong_column(self, filters: Filters, column: str, element: Element) -> Iterator[Objection]:
        if not (self.reach is Reach.POSSIBLE and self.run_time.may_repeat(element)):
            yield from super()._wrong_column(filters, column, element)

    def _outside(self, container: Locator, element: Element, even_unexposed: bool) -> Iterator[Objection]:
        key = (container, even_unexposed)
        if key not in self._containers:
            others = finders(self.run_time, list(self.run_time.trees), self.reach)
            self._containers[key] = {
                found for f in others for found in f.find(container, even_unexposed=even_unexposed)
            }
        if not any(element in self.run_time.inside(holder) for holder in self._containers[key]):
            yield from super()._outside(container, element, even_unexposed)


def _has_unknown_role(element: Element) -> bool:
    return HOLE in (element.attr("role") or (element.tag == "input" and element.attr("type")) or "")


def finders(run_time: RunTime, trees: list[Tree], reach: Reach = Reach.CERTAIN) -> list[Finder]:
    return [TemplateFinder(tree, run_time, reach) if isinstance(tree, TemplateTree) else Finder(tree) for tree in trees]


Found = list[tuple[Tree, Element]]


def counted(
    run_time: RunTime, find: Callable[[Reach], Found], bounds: Count, rule_id: str, wants: str, context: Context
) -> Outcome | None:
    """None where the count is wrong whatever happens at run time."""
    certain = find(Reach.CERTAIN)
    if bounds.max is not None and _most_at_once(certain) > bounds.max:
        return None
    places = [tree.evidence(element) for tree, element in certain]
    if len(certain) >= bounds.min and bounds.max is None:
        return passed(places)
    likely, possible = find(Reach.LIKELY), find(Reach.POSSIBLE)
    repeats = any(run_time.may_repeat(element) for _, element in possible)
    doubted = [tree.evidence(element) for tree, element in possible]
    if len(certain) < bounds.min:
        may_be_enough = repeats or len(possible) >= bounds.min
        return undecided(wants, doubted, is_unlikely=not likely) if may_be_enough else None
    if bounds.max is not None and len(likely) > len(certain) and _most_at_once(likely) > bounds.max:
        return undecided(wants, doubted)
    if bounds.max is not None and any(_is_in_a_loop(tree, element) for tree, element in certain):
        return undecided(wants, places)
    if repeats or not bounds.allows(len(possible)):
        context.notes.append(f"{rule_id}: {LEFT_OUT}")
    return passed(places)


def _is_in_a_loop(tree: Tree, element: Element) -> bool:
    return isinstance(tree, TemplateTree) and tree.setting(element).is_repeated


def _most_at_once(found: Found) -> int:
    """Elements in different branches of a template may never be shown together."""
    branches = Counter(
        (tree, tree.setting(element).branch if isinstance(tree, TemplateTree) else ()) for tree, element in found
    )
    always = sum(count for (_, branch), count in branches.items() if not branch)
    along = (sum(branches[tree, branch[: n + 1]] for n in range(len(branch))) for tree, branch in branches)
    return always + max(along, default=0)
