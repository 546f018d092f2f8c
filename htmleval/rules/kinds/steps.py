"""`steps`: a page behaves as expected while it is used."""

from functools import partial

from htmleval.artifact import Artifact
from htmleval.browser.options import BrowserOptions
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, Rule
from htmleval.rules.browsing import browse
from htmleval.rules.entry import on_entry_page
from htmleval.rules.stepping.job import take_steps_on
from htmleval.rules.stepping.language import Assert, Step, asserts_health, check_steps, flattened


@options
class Steps(Kind, BrowserOptions):
    steps: tuple[Step, ...] = option("What to do in the browser, and what to expect.", minItems=1)

    @property
    def needs(self) -> Need:
        return Need.MARKUP | Need.BROWSER

    @property
    def wants(self) -> str:
        return "in a browser: " + "; ".join(map(str, self.steps))

    @property
    def children(self) -> tuple[Rule, ...]:
        return tuple(step.rule for step, _ in flattened(self.steps) if isinstance(step, Assert))

    @property
    def judges_scripts(self) -> bool:
        return asserts_health(self.steps)

    def validate(self) -> None:
        check_steps(self.steps)

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        job = partial(take_steps_on, steps=self.steps, artifact=artifact, context=context)
        return on_entry_page(artifact, context, lambda name: browse(name, artifact, context, self, self, job))
