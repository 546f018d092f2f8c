"""`tokens`: the artifact's CSS and classes keep a token policy."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.errors import RuleError
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Outcome
from htmleval.rules.findings import reported

if TYPE_CHECKING:
    from htmleval.kits.findings import Finding


@options
class Policy:
    """What the CSS may not use."""

    literal_colors: bool = option("false forbids literal colours.", default=True)
    arbitrary_values: bool = option("false forbids Tailwind's arbitrary values, such as w-[13px].", default=True)
    literal_lengths: tuple[str, ...] = option("The properties that must use a token. * is a wildcard.", default=())
    forbid: tuple[str, ...] = option("Custom properties that must not be used. * is a wildcard.", default=())


@options
class Tokens(Kind):
    can_be_rendered = True

    tokens: Policy = option("The CSS keeps this token policy.")

    @property
    def wants(self) -> str:
        return f"its CSS has no {' or '.join(self._banned)}"

    @property
    def _banned(self) -> list[str]:
        policy = self.tokens
        return [
            *["literal colours"] * (not policy.literal_colors),
            *["arbitrary values"] * (not policy.arbitrary_values),
            *[f"literal lengths for {', '.join(policy.literal_lengths)}"] * bool(policy.literal_lengths),
            *policy.forbid,
        ]

    def validate(self) -> None:
        if not self._banned:
            raise RuleError('This policy allows everything. Set "literalColors": false, or list names under "forbid".')
        if wrong := next((name for name in self.tokens.forbid if not name.startswith(("--", "*"))), None):
            raise RuleError(f'"{wrong}" can match no custom property. Write the bare name with its dashes: "--blue-*".')
        if wrong := next((name for name in self.tokens.literal_lengths if not re.fullmatch("[a-z*-]+", name)), None):
            raise RuleError(f'"{wrong}" can match no property. Write the bare name as CSS spells it: "font-size".')

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        return reported("token policy broken", self._findings(artifact))

    def _findings(self, artifact: Artifact) -> Iterator[Finding]:
        from htmleval.kits.policy import Breaches

        policy, breaches = self.tokens, Breaches(artifact.documents)
        if not policy.literal_colors:
            yield from breaches.colours()
        if policy.literal_lengths:
            yield from breaches.lengths(policy.literal_lengths)
        if policy.forbid:
            yield from breaches.forbidden_tokens(policy.forbid)
        if not policy.arbitrary_values:
            yield from breaches.arbitrary_values()
