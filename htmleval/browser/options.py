"""How a rule wants its page opened."""

from typing import Annotated, Literal

from htmleval.options import Keywords, Seconds, option, options

Pixels = Annotated[int, Keywords({"minimum": 1, "maximum": 10000})]


@options
class Viewport:
    """The window's size."""

    width: Pixels = option(default=1280)
    height: Pixels = option(default=720)


@options
class BrowserOptions:
    """The options of every rule that opens a page."""

    viewport: Viewport = option("The default is 1280 by 720.", default=Viewport())
    color_scheme: Literal["light", "dark"] = option("The default is light.", default="light")
    reduced_motion: bool = option("Ask for reduced motion.", default=False)
    timeout: Seconds | None = option("The time limit in seconds.", default=None)

    @property
    def look(self) -> tuple[int, int, str, bool]:
        """Rules that agree on this see the same page."""
        return self.viewport.width, self.viewport.height, self.color_scheme, self.reduced_motion

    @property
    def judges_scripts(self) -> bool:
        """Whether the rule fails a page for a loop that never ends, or for what its timers do a little later."""
        return False
