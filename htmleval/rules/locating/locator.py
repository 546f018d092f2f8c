"""A locator as a suite writes it, and as a message speaks of it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from htmleval.artifact.html.roles import ROLES, SYNONYMS
from htmleval.artifact.html.states import STATES, State
from htmleval.artifact.html.tree import selector_problem
from htmleval.errors import RuleError, did_you_mean
from htmleval.options import Keywords, Strings, option, options
from htmleval.rules.locating.selector_parts import in_words

SCOPE = ":scope"  # in the steps of an `each`, the match whose turn it is
Level = Annotated[int, Keywords({"minimum": 1})]
Current = Literal["page", "step", "location", "date", "time"]


class Wording(NamedTuple):
    """Words that a match must have, and how messages speak of them."""

    noun: Literal["text", "name", "label"]
    phrase: str
    words: str


@options
class Filters:
    """The conditions that any locator can set."""

    has_text: str | None = option("Only elements whose reader text has this.", default=None)
    has_name: str | None = option("Only elements whose accessible name has this.", default=None)
    has_label: str | None = option("Only controls with a <label> that has this.", default=None)
    exact: bool = option("The text, name or label is this and no more.", default=False)
    ignore_case: bool = option("Compare without regard to case.", default=False)
    visible: bool | None = option("Only visible elements, or only hidden ones.", default=None)
    exposed: bool | None = option("Only elements that a screen reader gets, or only the others.", default=None)
    within: str | BySelector | ByRole | None = option("Only elements inside a match of this.", default=None)
    column: str | None = option("Only what is in a table's cell, under a header that has this.", default=None)
    level: Level | None = option("Only headings of this level.", default=None)
    checked: bool | Literal["mixed"] | None = option("Only what is checked, or is not.", default=None)
    selected: bool | None = option("Only options and tabs that are selected, or are not.", default=None)
    pressed: bool | Literal["mixed"] | None = option("Only toggle buttons that are pressed, or are not.", default=None)
    expanded: bool | None = option("Only what is expanded, or is collapsed.", default=None)
    disabled: bool | None = option("Only what is disabled, or is enabled.", default=None)
    required: bool | None = option("Only fields that are required, or are optional.", default=None)
    current: bool | Current | None = option("Only what aria-current marks, or does not.", default=None)

    @property
    def query(self) -> str:
        """What is looked for before any filter, for messages."""
        raise NotImplementedError

    @cached_property
    def wordings(self) -> list[Wording]:
        wordings = [
            Wording("text", "with text", self.has_text or ""),
            Wording("name", "named", self.has_name or ""),
            Wording("label", "labelled", self.has_label or ""),
        ]
        return [wording for wording in wordings if wording.words]

    @cached_property
    def states(self) -> dict[str, State]:
        return {state: wanted for state in STATES if (wanted := getattr(self, state)) is not None}

    @cached_property
    def container(self) -> Locator | None:
        return None if self.within is None else as_locator(self.within)

    @property
    def asks_for_roles(self) -> bool:
        """Whether it looks at roles, names or states."""
        return any(isinstance(each, ByRole) or each.has_name or each.states or each.column for each in self.chain())

    @property
    def description(self) -> str:
        """Such as: button named "Stop" that is disabled in the form."""
        exactly = " exactly" if self.exact else ""
        parts = [self.query, *(f'{wording.phrase}{exactly} "{wording.words}"' for wording in self.wordings)]
        qualities = [state_in_words(state, wanted) for state, wanted in self.states.items()]
        if self.visible is not None:
            qualities.append("visible" if self.visible else "hidden")
        if self.exposed is not None:
            qualities.append("exposed to screen readers" if self.exposed else "hidden from screen readers")
        if qualities:
            parts.append(f"that is {' and '.join(qualities)}")
        if self.column:
            parts.append(f'in the column "{self.column}"')
        if self.container:
            parts.append(f"in {_with_article(self.container.description)}")
        return " ".join(parts)

    @cached_property
    def as_a_place(self) -> str:
        """The description with its article, and with a selector in words."""
        noun = in_words(self.query) if isinstance(self, BySelector) else None
        return f"the {noun}{self.description.removeprefix(self.query)}" if noun else _with_article(self.description)

    def chain(self) -> Iterator[Filters]:
        """This locator, and those that it is within."""
        yield self
        if self.container:
            yield from self.container.chain()

    def check_locator(self, *, is_live: bool = False) -> None:
        """Raises RuleError. A live selector is for a browser, which knows pseudo-classes such as :invalid."""
        for locator in self.chain():
            if locator.exact and not locator.wordings:
                raise RuleError('"exact" has no words to apply to. Add hasText, hasName or hasLabel.')
            if isinstance(locator, BySelector):
                check_selector(locator.selector, is_live=is_live)
            elif isinstance(locator, ByRole):
                _check_roles(locator.roles)


@options
class BySelector(Filters):
    """Elements that match a CSS selector."""

    selector: str = option("Elements match this CSS selector.")

    @property
    def query(self) -> str:
        return self.selector


@options
class ByRole(Filters):
    """Elements that have an ARIA role."""

    role: Strings = option("Elements have this ARIA role, or one of these, implicit or explicit.")

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(SYNONYMS.get(role) or role for role in self.role)

    @property
    def query(self) -> str:
        return " or ".join(self.role)


Locator = BySelector | ByRole
Target = str | BySelector | ByRole


def as_locator(target: Target) -> Locator:
    return BySelector(selector=target) if isinstance(target, str) else target


def check_selector(selector: str, *, is_live: bool = False) -> None:
    problem = selector_problem(selector)
    # The selector engine tells its faults apart only in words.
    if problem and not (is_live and "unknown pseudo-class" in problem):
        raise RuleError(f"{problem}. Write a CSS selector with no pseudo-element or live state, such as :invalid.")


def _check_roles(roles: tuple[str, ...]) -> None:
    for role in roles:
        if role not in ROLES:
            raise RuleError(
                f'"{role}" is not an ARIA role that can be looked for.{did_you_mean(role, sorted(ROLES))} '
                'To find an element by its tag, use "selector".'
            )


def _with_article(description: str) -> str:
    """A role or a tag reads as a noun. Any other selector is left as it is."""
    return f"the {description}" if description.split()[0].isalnum() else description


def state_in_words(state: str, value: State) -> str:
    """To follow "is"."""
    if state == "level":
        return "of no level" if value is None else f"of level {value}"
    if value is None:
        return "neither expanded nor collapsed" if state == "expanded" else f"not something that can be {state}"
    if isinstance(value, str):
        return f"partly {state}" if value == "mixed" else f"the current {value}"
    opposites = {"expanded": "collapsed", "disabled": "enabled", "required": "optional"}
    return state if value else opposites.get(state, f"not {state}")
