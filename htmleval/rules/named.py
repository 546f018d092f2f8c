"""`named`: every matching element that assistive technology can reach has an accessible name."""

from htmleval.artifact import Artifact
from htmleval.artifact.names import Names, is_reachable
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, failed, held, trees
from htmleval.rules.matching import check_selector


def build(spec: Spec, setup: Setup) -> Check:
    selector = check_selector(spec["named"])

    def run(artifact: Artifact, context: Context) -> Outcome:
        unnamed = [
            (tree, element)
            for tree in trees(artifact)
            for element in tree.select(selector)
            if is_reachable(tree, element) and not tree.derived(Names).name(element)
        ]
        if not unnamed:
            return held()
        tags = ", ".join(dict.fromkeys(f"<{element.tag}>" for _, element in unnamed))
        places = (tree.evidence(element) for tree, element in unnamed)
        return failed(f"no accessible name on {len(unnamed)} of {tags}: add a label, text, alt or aria-label", places)

    return Check(run, f"every {selector} has an accessible name", needs_markup=True, reads="pages")
