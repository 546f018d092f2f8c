"""Which browsers this machine has. It imports no Playwright, so asking is quick."""

import os
import shutil
from glob import escape, glob

_ON_PATH = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
_MAC_FOLDERS = ("/Applications", "~/Applications")
_PLAYWRIGHT_FOLDERS = ("~/.cache/ms-playwright", "~/Library/Caches/ms-playwright", "~/AppData/Local/ms-playwright")


def named_program() -> str | None:
    """The user's choice, which rules out every other."""
    return os.environ.get("HTMLEVAL_CHROMIUM") or None


def browser_programs() -> list[str]:
    """Those that exist, in the order in which they are tried. Playwright's own, which comes last, is not listed."""
    apps = [f"{folder}/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS for folder in _MAC_FOLDERS]
    wanted = [named] if (named := named_program()) else [*_ON_PATH, *apps]
    return [program for name in wanted if (program := shutil.which(os.path.expanduser(name)))]


def browser_remedy() -> str:
    return "correct HTMLEVAL_CHROMIUM" if named_program() else "run: htmleval doctor --install"


def has_browser() -> bool:
    """Whether there is one to try."""
    if (programs := browser_programs()) or named_program():
        return bool(programs)
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    folders = [chosen] if chosen else map(os.path.expanduser, _PLAYWRIGHT_FOLDERS)
    return chosen == "0" or any(glob(f"{escape(folder)}/chromium*") for folder in folders)  # 0 is Playwright's package
