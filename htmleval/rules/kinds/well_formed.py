"""`wellFormed`: the parser had to repair nothing."""

from collections.abc import Iterator
from typing import Literal

from htmleval.artifact import Artifact, Page
from htmleval.artifact.filetypes import file_type
from htmleval.artifact.html.repairs import repairs
from htmleval.artifact.source import View
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, failed, passed


@options
class WellFormed(Kind):
    reads = "pages"

    well_formed: Literal[True] = option("The HTML has no unclosed, misnested or stray tag.")

    @property
    def wants(self) -> str:
        return "is well-formed"

    @property
    def needs(self) -> Need:
        return Need.MARKUP

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        pages = list(_pages(artifact))
        if not pages:
            return Outcome("unmatched", "there is no HTML page to check; a template or a component must be built first")
        places = [place for markup, name in pages for place in repairs(markup, name)]
        if not places:
            return passed()
        more = f", and {len(places) - 1} more" if len(places) > 1 else ""
        return failed(f"not well-formed: {places[0].note}{more}", places)


def _pages(artifact: Artifact) -> Iterator[tuple[View, str]]:
    """As written. The branches of a template need not nest, and XML has other rules."""
    for name in artifact.scope:
        document = artifact.load(name)
        page = getattr(document, "original", document)
        if isinstance(page, Page) and file_type(name).kind not in ("template", "xml"):
            yield page.content, page.source.name
        elif page and page.kind == "prose" and not artifact.is_folder and (markup := page.shown_markup):
            yield markup, page.source.name
