"""What a report shows of a candidate: its source, and its page for the preview."""

from htmleval.artifact import Artifact, Page
from htmleval.artifact.comments import STYLE_LANGUAGES
from htmleval.verdict import Json

_LONGEST_SOURCE = 60_000
_MOST_FILES = 8


def exhibit(artifact: Artifact, result: Json) -> Json:
    """Of a folder, the files that the evidence points into come first."""
    cited = [place["file"] for rule in result["rules"] if rule["status"] != "pass" for place in rule["evidence"]]
    names = list(dict.fromkeys([*(name for name in cited if name in artifact.files), *artifact.scope[:_MOST_FILES]]))
    documents = [document for name in names[:_MOST_FILES] if (document := artifact.load(name))]
    files = [
        {"name": d.source.name, "text": d.source.text[:_LONGEST_SOURCE], "cut": len(d.source.text) > _LONGEST_SOURCE}
        for d in documents
    ]
    page = next((document for document in documents if isinstance(document, Page)), None)
    if page is None:
        return {"files": files}
    styles = [f"<style>{code.content.text}</style>" for code in page.attached if code.language in STYLE_LANGUAGES]
    markup = "".join([page.content.text, *styles])[:_LONGEST_SOURCE]
    return {"files": files, "page": markup}
