"""`named`: every matching element that assistive technology can reach has an accessible name."""

from functools import cached_property

from htmleval.artifact import Artifact
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, failed, passed, trees
from htmleval.rules.doubt import run_time_of
from htmleval.rules.locating.finder import Finder
from htmleval.rules.locating.locator import Locator, Target, as_locator


@options
class Named(Kind):
    reads = "pages"
    can_be_rendered = True

    named: Target = option("Every reachable element that matches this selector or locator has an accessible name.")

    @cached_property
    def locator(self) -> Locator:
        return as_locator(self.named)

    @property
    def needs(self) -> Need:
        return Need.MARKUP | Need.ROLES

    @property
    def wants(self) -> str:
        return f"every {self.locator.description} has an accessible name"

    def validate(self) -> None:
        self.locator.check_locator()

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        finders, run_time = list(map(Finder, trees(artifact))), run_time_of(artifact)
        if run_time:
            from htmleval.rules.locating import templates

            finders = templates.finders(run_time, list(trees(artifact)))
        unnamed = [
            (finder.tree, element)
            for finder in finders
            for element in finder.find(self.locator, even_unexposed=True)
            if finder.accessibility.needs_a_name(element) and not finder.accessibility.name(element)
        ]
        if run_time and any(run_time.may_be_named(element) for _, element in unnamed):
            context.notes.append(f"{self.rule_id}: elements that only run time can name were left out")
            unnamed = [(tree, element) for tree, element in unnamed if not run_time.may_be_named(element)]
        if not unnamed:
            return passed()
        tags = ", ".join(dict.fromkeys(f"<{element.tag}>" for _, element in unnamed))
        places = (tree.evidence(element) for tree, element in unnamed)
        return failed(f"no accessible name on {len(unnamed)} of {tags}: add a label, text, alt or aria-label", places)
