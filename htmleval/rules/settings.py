"""What the user, rather than the suite, decides about a grading."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from htmleval.judge.reviews import Reviews
    from htmleval.judge.settings import Judge
    from htmleval.npm.store import PackageSource
    from htmleval.system.isolation import Isolation
    from htmleval.system.sandbox import Access


class Settings(NamedTuple):
    explain: bool = False  # give evidence for the rules that hold, too
    stop_at_failure: bool = False  # open no browser once a gate has failed
    first_hand: bool = False  # the answer is as its author wrote it, so no harness has put reasoning before it
    judge: Judge | None = None
    reviews: Reviews | None = None
    screenshots: Path | None = None
    cancelled: Callable[[], bool] = bool
    environment: Mapping[str, str] = {}  # added for commands
    isolation: Isolation | None = None  # by default, as the variables say
    is_trusted: bool = False  # the answer is the suite's own, so its code may run where there is no sandbox
    access: Callable[[str, Path], Access] | None = None  # for a command that is about to run in a folder
    package_source: PackageSource | None = None  # in place of this machine's npm packages
