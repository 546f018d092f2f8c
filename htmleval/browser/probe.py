"""The probe: our scripts, which run before the page in an isolated world.

That world shares the DOM with the page's scripts and nothing else, so the page cannot replace axe or any built-in.
"""

from functools import cache
from pathlib import Path


@cache
def probe_source() -> str:
    """Every file of scripts/ in one scope. A file offers a function to Python by adding it to `probe`."""
    scripts = sorted(Path(__file__).with_name("scripts").glob("*.js"))
    body = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
    return f"(() => {{\nconst probe = (globalThis.probe = {{}});\n{body}}})();"
