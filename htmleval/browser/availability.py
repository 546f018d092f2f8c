"""Telling whether this machine has a browser, without starting one."""

from importlib.util import find_spec

from htmleval.browser.programs import has_browser, named_program
from htmleval.errors import install_command


def browser_remedy() -> str | None:
    """What the user must do to get a browser, or None where there is one."""
    steps = []
    if not has_browser():
        is_misnamed = named_program() is not None
        steps.append("correct HTMLEVAL_CHROMIUM" if is_misnamed else "install Chromium (apt install chromium)")
    if not find_spec("playwright"):
        steps.append(f"run: {install_command('browser')}")
    return " and ".join(steps) or None
