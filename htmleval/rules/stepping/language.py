"""The steps that a suite can write. docs/steps.md is their manual."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from htmleval.browser.options import BrowserOptions
from htmleval.count import Count, as_count
from htmleval.errors import RuleError
from htmleval.options import Natural, Seconds, Text, leading_key, option, options, options_of, to_json
from htmleval.rules import Rule
from htmleval.rules.locating.locator import SCOPE, BySelector, Filters, Locator, Target, as_locator

PAGE_ENDS = ("top", "bottom")  # neither is an HTML tag, so no selector is lost


@options
class Timed:
    """What every step has."""

    timeout: Seconds | None = option("The time limit in seconds.", default=None)

    @property
    def targets(self) -> tuple[Target, ...]:
        return ()

    @property
    def locators(self) -> list[Locator]:
        return [as_locator(target) for target in self.targets]

    def __str__(self) -> str:
        """Such as: expect dialog, visible false."""
        given = [(each.key, getattr(self, each.name)) for each in options_of(type(self))]
        given.sort(key=lambda pair: (pair[0] != leading_key(type(self)), pair[0] == "timeout"))
        return ", ".join(f"{key} {_in_words(value)}" for key, value in given if value is not None)


@options
class Answer:
    """What to type into a prompt()."""

    answer: Text = option("The text to give.")


@options
class Action(Timed):
    """A step that can make the page ask a question, or submit a form."""

    dialog: Literal["accept", "dismiss"] | Answer | None = option(
        "The answer to a confirm() or prompt() that this brings up. The default is dismiss.", default=None
    )
    submits: bool | Mapping[str, Any] | None = option(
        "This submits a form with these fields; or any form; or none.", default=None
    )


@options
class Click(Action):
    click: Target = option("Click the first match that can be seen.")

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.click,)


@options
class Fill(Action):
    fill: Target = option("Type the value into this field, or pick it in a select.")
    value: Text | float = option()

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.fill,)


@options
class Press(Action):
    press: str = option("Press a key, such as Escape or Shift+Tab.")


@options
class Hover(Timed):
    hover: Target = option("Move the mouse onto the first match that can be seen.")

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.hover,)


@options
class Scroll(Timed):
    scroll: Target = option('Scroll to a match, or to the "top" or "bottom" of the page.')

    @property
    def targets(self) -> tuple[Target, ...]:
        return () if self.scroll in PAGE_ENDS else (self.scroll,)


@options
class Reload(Timed):
    reload: Literal[True] = option("Load the page again, keeping its storage.")


@options
class TabOrder(Timed):
    tab_order: tuple[Target, ...] = option("Tab reaches these, in this order.", minItems=1)

    @property
    def targets(self) -> tuple[Target, ...]:
        return self.tab_order


@options
class Remember(Timed):
    remember: Target = option('Note what the matches show, for a later "changed".')

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.remember,)


@options
class Expect(Timed):
    expect: Target = option("Wait for a match that meets the conditions.")
    visible: bool | None = option("It is visible; or no match is.", default=None)
    focused: bool | None = option("It has focus; or no match has.", default=None)
    has_text: str | None = option("It shows this text.", default=None)
    count: Natural | Count | None = option("How many match: a number, or min and max.", default=None, minProperties=1)
    properties: Mapping[str, Any] | None = option("It has these DOM properties.", default=None, key="property")
    above: Target | None = option("It is drawn above a match of this.", default=None)
    beside: Target | None = option("It is drawn to the left or right of a match of this.", default=None)
    changed: bool | None = option("The matches differ from when they were remembered; or stay the same.", default=None)
    order: Literal["ascending", "descending"] | None = option("The matches are sorted.", default=None)

    @property
    def targets(self) -> tuple[Target, ...]:
        return tuple(target for target in (self.expect, self.above, self.beside) if target is not None)


@options
class Assert(Timed):
    rule: Rule = option("This rule holds of the page as it is now.", key="assert")


@options
class Each(Timed):
    each: Target = option('Take the steps for each match, which they can name as ":scope".')
    steps: tuple[Step, ...] = option("What to do for each.", minItems=1)
    count: Natural | Count | None = option(
        "How many match. The default is at least one.", default=None, minProperties=1
    )

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.each,)


Step = Click | Fill | Press | Hover | Scroll | Reload | TabOrder | Remember | Expect | Assert | Each


def _in_words(value: object) -> str:
    if isinstance(value, Filters):
        return value.description
    if isinstance(value, Rule):
        return value.kind.wants
    if isinstance(value, tuple):
        return f"[{'; '.join(map(_in_words, value))}]"
    return str(value) if isinstance(value, str | Timed) else json.dumps(to_json(value), ensure_ascii=False)


def flattened(steps: Iterable[Step], *, is_in_each: bool = False) -> Iterator[tuple[Step, bool]]:
    """Every step in the order written, and whether it is inside an `each`."""
    for step in steps:
        yield step, is_in_each
        if isinstance(step, Each):
            yield from flattened(step.steps, is_in_each=True)


def memory_key(target: Target) -> str:
    """The same for a `remember` and the `expect` that looks back at it."""
    return json.dumps(to_json(as_locator(target)), sort_keys=True)


def check_steps(steps: Iterable[Step]) -> None:
    """Raises RuleError for steps that cannot work."""
    remembered: set[str] = set()
    for step, is_in_each in flattened(steps):
        for locator in step.locators:
            locator.check_locator(is_live=True)
        if is_in_each:
            _check_scope(step)
        if isinstance(step, Assert):
            _check_same_window(step.rule)
        if isinstance(step, Remember):
            remembered.add(memory_key(step.remember))
        if isinstance(step, Expect | Each) and not (bounds := as_count(step.count)).allows(bounds.min):
            raise RuleError("The count's min is above its max, so nothing can pass. Swap them.")
        if isinstance(step, Expect) and step.changed is not None and memory_key(step.expect) not in remembered:
            raise RuleError(
                f'"changed" has nothing to compare {_in_words(step.expect)} with. '
                'Put a "remember" step with the same locator before it.'
            )


def _check_same_window(rule: Rule) -> None:
    for member in rule.family():
        asked = member.kind if isinstance(member.kind, BrowserOptions) else member.rendering
        if asked and asked.look != BrowserOptions().look:
            raise RuleError(
                '"assert" looks at the page that the steps have open. '
                'Move viewport, colorScheme and reducedMotion to the "steps" rule.'
            )


def _check_scope(step: Step) -> None:
    selectors = [part.selector for each in step.locators for part in each.chain() if isinstance(part, BySelector)]
    if any(SCOPE in selector and selector != SCOPE for selector in selectors):
        raise RuleError(f'"{SCOPE}" must be the whole selector. To look inside the match, write "within": "{SCOPE}".')
    if isinstance(step, Assert) and SCOPE in json.dumps(step.rule.to_json()):
        raise RuleError(f'"assert" judges the whole page, so it cannot use "{SCOPE}". Use "expect".')


def asserts_health(steps: Iterable[Step]) -> bool:
    """Whether any of them holds the page to account for what its scripts do, as `healthy` does."""
    kinds = (rule.kind for step, _ in flattened(steps) if isinstance(step, Assert) for rule in step.rule.family())
    return any(isinstance(kind, BrowserOptions) and kind.judges_scripts for kind in kinds)
