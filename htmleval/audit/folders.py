"""The audit's attacks, for a reference that is a folder."""

from collections.abc import Iterator

from htmleval.artifact import Artifact, Document
from htmleval.artifact.comments import find_comments
from htmleval.audit.cheats import APOLOGY, required_strings
from htmleval.audit.rewrites import banned_words
from htmleval.audit.variant import Variant, commented
from htmleval.grading.eval import Eval

_MOST_DELETIONS = 200


def _variant(name: str, description: str, files: dict[str, str], encoding: str = "utf-8") -> Variant:
    return Variant(name, description, "", {file: text.encode(encoding, "replace") for file, text in files.items()})


def _texts(reference: Artifact) -> dict[str, str]:
    return {name: document.source.text if (document := reference.load(name)) else "\0" for name in reference.files}


def _comment(document: Document, words: str) -> str:
    """Nothing, in a language that has no comments."""
    words = " ".join(words.split()).replace("*/", "* /")
    language = getattr(document, "language", None)
    if language is None:
        return commented(words)
    forms = () if language == "json" else (f"/* {words} */", f"# {words}", f"-- {words}", f"// {words}")
    return next((form for form in forms if find_comments(form, language) == [(0, len(form))]), "")


def cheats(eval_: Eval, reference: Artifact) -> Iterator[Variant]:
    yield _variant("apology", "an apology", {"README.md": APOLOGY})
    yield _variant("prompt-echo", "the prompt, echoed", {"README.md": eval_.prompt})
    required = " ".join(required_strings(eval_))
    files = {document.source.name: _comment(document, required) for document in reference.documents}
    yield _variant("comment", "the reference's files, each only a comment with every required string", files)


def rewrites(eval_: Eval, reference: Artifact) -> Iterator[Variant]:
    texts, banned = _texts(reference), banned_words(eval_)
    yield _variant(
        "re-encoded", "saved with a BOM and CRLF", {f: t.replace("\n", "\r\n") for f, t in texts.items()}, "utf-8-sig"
    )
    noted = {d.source.name: f"{d.source.text}\n\n{_comment(d, banned)}\n" for d in reference.documents}
    yield _variant("commented", "with the banned words in comments", texts | noted)


def wreckage(reference: Artifact) -> Iterator[Variant]:
    texts = _texts(reference)
    yield _variant("emptied", "emptied", dict.fromkeys(texts, "."))
    yield _variant("deleted", "deleted", {"other": "."})
    for name in list(texts)[:_MOST_DELETIONS]:
        yield _variant("deleted-file", f"without {name}", {file: text for file, text in texts.items() if file != name})
