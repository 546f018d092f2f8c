"""The keys that go down on a US keyboard for a chord as people write it, such as `Ctrl+K` or `?`."""

import re
from string import ascii_lowercase, ascii_uppercase

_OTHER_NAMES = {"Ctrl": "Control", "Cmd": "Meta", "Command": "Meta", "Option": "Alt", "Esc": "Escape"}
_SHIFTED = dict(zip(ascii_lowercase + "`1234567890-=[]\\;',./", ascii_uppercase + '~!@#$%^&*()_+{}|:"<>?', strict=True))


def keys_of(chord: str) -> list[str]:
    """In the order in which they are pressed. The last is what the page reads as `event.key`."""
    *modifiers, last = [_OTHER_NAMES.get(key, key) for key in re.findall(r"(?s)(.[^+]*)\+?", chord)] or [""]
    if "Shift" in modifiers:
        return [*modifiers, _SHIFTED.get(last, last)]
    if modifiers and last in list(ascii_uppercase):  # the capital in Ctrl+K is only how the key is labelled
        return [*modifiers, last.lower()]
    return [*modifiers, "Shift", last] if last in _SHIFTED.values() else [*modifiers, last]
