"""Which kinds there are. A module of `kinds/` is one by being there, and is imported when a suite uses it."""

import keyword
import os
import re
from functools import cache
from importlib import import_module

from htmleval.rules import kinds
from htmleval.rules.base import Kind


@cache
def kind_modules() -> dict[str, str]:
    """Each kind's key, and the name of its module: `wellFormed` is well_formed.py, and `not` is not_.py."""
    files = sorted(file for folder in kinds.__path__ for file in os.listdir(folder))
    modules = [file.removesuffix(".py") for file in files if file.endswith(".py") and not file.startswith(("_", "."))]
    return {_key(module): module for module in modules}


def _key(module: str) -> str:
    if keyword.iskeyword(module[:-1]):
        return module[:-1]
    return re.sub("_(.)", lambda found: found[1].upper(), module)


@cache
def kind_class(key: str) -> type[Kind]:
    module = import_module(f"{kinds.__name__}.{kind_modules()[key]}")
    defined_here = (value for value in vars(module).values() if getattr(value, "__module__", "") == module.__name__)
    return next(value for value in defined_here if isinstance(value, type) and issubclass(value, Kind))
