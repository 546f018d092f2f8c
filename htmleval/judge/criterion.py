"""What a judge or a person is asked, and the levels that they may pick."""

from functools import cached_property
from typing import Literal

from htmleval.options import Points, option, options
from htmleval.verdict import Rating


@options
class Level:
    """One possible answer."""

    level: int = option()
    points: Points = option("What it earns.")
    label: str | None = option("Its name.", default=None)
    description: str | None = option("What work at this level looks like.", default=None)


_YES_OR_NO = (Level(level=1, points=0, label="Yes"), Level(level=0, points=0, label="No"))


@options
class Criterion:
    """A question about the work."""

    question: str = option("What is rated.")
    by: Literal["model", "person"] = option(
        "Who may rate it. People always may. The default is model.", default="model"
    )
    look_for: tuple[str, ...] = option("What to look for.", default=())
    min_level: int | None = option("The rule holds from this level up. The default is the best.", default=None)
    levels: tuple[Level, ...] = option("Without levels the answer is yes (1) or no (0).", default=(), minItems=1)

    @cached_property
    def choices(self) -> dict[int, Level]:
        """The levels by number, the highest first."""
        return {level.level: level for level in sorted(self.levels or _YES_OR_NO, key=lambda level: -level.level)}

    @property
    def worst_first(self) -> list[int]:
        return sorted(self.choices, key=lambda number: (self.choices[number].points, number))

    @property
    def wording(self) -> str:
        lines = [f"Question: {self.question}"]
        if self.look_for:
            lines += ["Look for:", *(f"- {item}" for item in self.look_for)]
        lines.append("Levels:")
        for number, level in self.choices.items():
            lines.append(f"{number} = " + ": ".join(filter(None, [level.label, level.description])))
        return "\n".join(lines)

    def rating(self, by: str, number: int, note: str, quotes: tuple[str, ...]) -> Rating:
        level = self.choices[number]
        return Rating(by, number, level.label, level.points if self.levels else None, note, quotes)
