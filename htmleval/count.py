"""How many matches a rule or a step allows."""

from htmleval.options import Natural, option, options


@options
class Count:
    """Both ends are included."""

    min: Natural = option(default=0)
    max: Natural | None = option(default=None)

    def allows(self, found: int) -> bool:
        return self.min <= found and (self.max is None or found <= self.max)

    def __str__(self) -> str:
        if self.max is None:
            return f"at least {self.min}"
        if self.min == self.max:
            return f"exactly {self.max}" if self.max else "no"
        return f"{self.min} to {self.max}" if self.min else f"at most {self.max}"


def as_count(given: float | Count | None) -> Count:
    """A number is exact, and the default is at least one."""
    if given is None:
        return Count(min=1)
    return given if isinstance(given, Count) else Count(min=int(given), max=int(given))
