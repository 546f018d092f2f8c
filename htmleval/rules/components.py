"""Finding a framework's component by the name that its package gives it."""

import re
from collections.abc import Iterator

from htmleval.artifact import Artifact
from htmleval.artifact.script.imports import Origin, is_own
from htmleval.artifact.templates.origins import origins
from htmleval.artifact.templates.stand_ins import StandIns
from htmleval.artifact.templates.tags import Tag
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.verdict import Evidence

_NAMES_NOTHING = ("index", "dist", "lib", "es", "esm", "cjs", "src", "build")  # in the path of a module
_LONGEST_PREFIX = 2  # as in SlButton. A longer one is a word, which makes another component: TabList.


def component_uses(artifact: Artifact, name: str, module: str | None) -> Iterator[tuple[bool, Evidence]]:
    """Each use of the component, and each near miss with a note that says why it is not one."""
    stand_ins = StandIns(artifact)
    for file in artifact.scope:
        document = artifact.load(file)
        for part in document.parts if document else ():
            tree = part.tree
            for element in tree.elements() if isinstance(tree, TemplateTree) else ():
                assert isinstance(tree, TemplateTree)
                if (tag := tree.written(element)) and (tag.is_component or "-" in tag.name):
                    trail = origins(tag, part, file, artifact)
                    others = stand_ins.of(tag, part, file)
                    if _is_it(tag, trail, name, module) or any(_is_export(*other, name, module) for other in others):
                        yield True, tree.evidence(element)
                    elif why := _why_not(tag, trail, name):
                        yield False, tree.evidence(element, note=why)


def _is_it(tag: Tag, trail: list[Origin], name: str, module: str | None) -> bool:
    if not trail:
        return (
            module is None
            and name.replace("-", "").lower() == tag.name.replace("-", "").lower()
            and (tag.name == name or "-" in tag.name)
        )
    return any(_is_export(found, tag.name, name, module) for found in trail)


def _is_export(found: Origin, local: str, name: str, module: str | None) -> bool:
    """`local` is what the candidate calls it."""
    if module is not None and not found.is_in(module):
        return False
    if found.path[:1] != ("default",):
        return name == ".".join(found.path)
    first, *members = name.split(".")
    if tuple(members) == found.path[1:] and _is_default(found.module, local.partition(".")[0], first, module):
        return True
    return name == ".".join(found.path[1:]) and not _file_of(found.module)[:1].isupper()  # as <Kit.Modal>


def _is_default(source: str, local: str, name: str, module: str | None) -> bool:
    """A default export has no name of its own, so it goes by its file's, as in `primevue/button`."""
    file, wanted = _file_of(source), _letters(name)
    if file[:1].isupper():
        return file == name
    if name[:1].isupper() and _letters(file) == wanted:
        return True
    if local != name and not ("-" in local and _letters(local) == wanted):
        return False
    # The candidate's own name for it counts unless the path names another component.
    package = _letters(_package_of(source))
    if not file or module is None or is_own(source) or package.endswith(wanted):
        return True
    prefix = wanted.removesuffix(_letters(file))
    return prefix != wanted and (len(prefix) <= _LONGEST_PREFIX or prefix in package)


def _package_of(source: str) -> str:
    return "/".join(source.split("/")[: 2 if source.startswith("@") and not is_own(source) else 1])


def _file_of(source: str) -> str:
    """`button` for `kit/dist/button/index.js`, and nothing for the package itself."""
    steps = (step.partition(".")[0] for step in source.removeprefix(_package_of(source)).split("/"))
    return ["", *(step for step in steps if step and step not in _NAMES_NOTHING)][-1]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _why_not(tag: Tag, trail: list[Origin], name: str) -> str | None:
    if not trail:
        return f"this <{tag.name}> is not imported" if tag.name == name else None
    exported = ".".join(trail[-1].path)
    if name in (tag.name, exported) or exported.startswith(f"{name}."):
        return (
            f"this <{tag.name}> is {'the default export' if exported == 'default' else exported} of {trail[-1].module}"
        )
    return None
