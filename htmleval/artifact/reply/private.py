"""The private files, such as a .env, among the fences of a reply."""

import re

from htmleval.artifact.source import Source, Span
from htmleval.system.keys import MASK
from htmleval.system.private_files import is_private

# These spare most texts the search for fences. Plain words are found many times as fast as a pattern.
_SIGNS_OF_A_FENCE = ("```", "~~~", "ath=", "path>")
_SIGNS_OF_A_NAME = ".env .dev.vars npmrc netrc pypirc .pem .key id_ credentials secret .pgpass .htpasswd ccount".split()
_VALUE = r"""(?m)^([ \t]*(?:export )?["']?[\w./:@-]+?["']?[ \t]*(?:=|: )).+"""


def private_spans(source: Source) -> list[Span]:
    """The content of each."""
    if not all(any(sign in source.text for sign in signs) for signs in (_SIGNS_OF_A_FENCE, _SIGNS_OF_A_NAME)):
        return []
    from htmleval.artifact.reply.fences import find_fences

    contents = [fence.content for fence in find_fences(source)[0] if fence.name and is_private(fence.name)]
    return [(code.source_offset(0), code.source_offset(len(code.text) - 1) + 1) for code in contents if code.text]


def without_private_values(text: str) -> str:
    """The names of the variables stay, and so does each line."""
    source = Source("", text)
    masked = source.text
    for start, end in reversed(spans := private_spans(source)):
        masked = masked[:start] + re.sub(_VALUE, rf"\1{MASK}", masked[start:end]) + masked[end:]
    return masked if spans else text
