"""Which module a name comes from, through imports, aliases and the re-exports of a folder."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.script.script import Script, Term, ancestors, arguments
from htmleval.artifact.script.values import literal, spelled

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_ALIASES = 20
_ROOT_ALIASES = ("@/", "~/", "#/", "$lib/")
# What compilers put around a `require` that stands for an import.
_INTEROP = ("__toESM", "__importStar", "__importDefault", "_interopRequireWildcard", "_interopRequireDefault")


class Origin(NamedTuple):
    module: str
    path: tuple[str, ...]  # the export and its members, as in ("Modal", "Header"); empty for the module itself

    def member(self, *names: str) -> Origin:
        return Origin(self.module, (*self.path, *names))

    def is_in(self, package: str) -> bool:
        return self.module == package or self.module.startswith(package + "/")


def is_own(module: str) -> bool:
    """Whether it names a file of the candidate, and not a package."""
    return module.startswith((".", *_ROOT_ALIASES))


def imported(script: Script) -> Iterator[tuple[Origin, Node]]:
    """Each module and name that the script imports or re-exports, with its place."""
    for statement in script.nodes("import_statement", "export_statement"):
        if source := statement.child_by_field_name("source"):
            yield Origin(_module(script, source), ()), source
    names = script.nodes("import_specifier", "export_specifier", "shorthand_property_identifier_pattern")
    names += [name for clause in script.nodes("import_clause") for name in clause.children if name.type == "identifier"]
    for node in names:
        name = node.child_by_field_name("name") or node
        if found := _import_of(script, name) or _declared(script, name, 0):
            yield found, name


def origin(script: Script, node: Node | None, depth: int = 0) -> Origin | None:
    """Of an expression such as `Modal`, `Core.Modal.Header` or `require("kit")`."""
    if node is None or depth > _MOST_ALIASES:
        return None
    if node.type in ("identifier", "shorthand_property_identifier"):
        declared = script.declaration(node)
        return _declared(script, declared, depth + 1) if declared else None
    if node.type == "member_expression":
        owner = origin(script, node.child_by_field_name("object"), depth + 1)
        return owner.member(script.field(node, "property")) if owner is not None else None
    if node.type in ("parenthesized_expression", "await_expression", "as_expression", "non_null_expression"):
        return origin(script, node.named_children[0], depth + 1)
    if node.type == "sequence_expression":  # compilers call an import as `(0, module.name)()`
        return origin(script, node.named_children[-1], depth + 1)
    if node.type == "call_expression" and script.callee(node) in _INTEROP:
        return origin(script, next(iter(arguments(node)), None), depth + 1)
    if node.type == "call_expression" and script.field(node, "function") in ("require", "import"):
        return next((Origin(_module(script, given), ()) for given in arguments(node) if given.type == "string"), None)
    return None


def top_level_origin(script: Script, dotted: str) -> Origin | None:
    """Of a name that is used outside the script, as in a Vue template."""
    first, *members = dotted.split(".")
    declared = script.top_level(first)
    found = _declared(script, declared, 0) if declared else None
    return found.member(*members) if found else None


def _declared(script: Script, name: Node, depth: int) -> Origin | None:
    holder = name.parent
    if holder is None:
        return None
    if holder.type == "variable_declarator":
        return origin(script, holder.child_by_field_name("value"), depth + 1)
    if holder.type in ("object_pattern", "pair_pattern"):
        pattern = holder if holder.type == "object_pattern" else holder.parent
        whole = _declared(script, pattern, depth + 1) if pattern else None
        return whole.member(script.field(holder, "key") or script.text(name)) if whole else None
    return None if _is_only_a_type(holder) else _import_of(script, name)


def _import_of(script: Script, name: Node) -> Origin | None:
    """Of a name in an import or a re-export."""
    if (holder := name.parent) is None:
        return None
    paths = {"namespace_import": (), "import_clause": ("default",)}
    paths |= dict.fromkeys(("import_specifier", "export_specifier"), (script.field(holder, "name"),))
    if holder.type not in paths:
        return None
    statement = next((near for near in ancestors(holder) if near.type.endswith("_statement")), None)
    source = statement and statement.child_by_field_name("source")
    return Origin(_module(script, source), paths[holder.type]) if source else None


def _is_only_a_type(part: Node) -> bool:
    """For a part of `import type {A}` or `export {type A}`. The compiler erases it, so it gives no value."""
    statement = next((near for near in ancestors(part) if near.type.endswith("_statement")), part)
    return any(word.type == "type" for word in (*part.children, *statement.children))


def _module(script: Script, source: Node) -> str:
    return spelled(literal(script, source))


def trail(start: Origin, file: str, scripts: Mapping[str, list[Script]]) -> list[Origin]:
    """The origin, then each one that the candidate's own files lead on to. `scripts` has them by file name."""
    return [here for here, _ in _steps(start, file, scripts)]


def _steps(start: Origin, file: str, scripts: Mapping[str, list[Script]]) -> list[tuple[Origin, str]]:
    """Each origin of a trail, with the file that names it."""
    found: list[tuple[Origin, str]] = []
    pending = [(start, file)]
    seen = set(pending)
    while pending and len(found) < _MOST_ALIASES**2:
        here, file = pending.pop()
        found.append((here, file))
        for name in _files_for(here.module, file, scripts) if here.path else ():
            onward = {(there, name) for script in scripts[name] for there in _passed_on(script, here.path)} - seen
            pending += sorted(onward)
            seen |= onward
    return found


def exported_as(
    start: Origin, file: str, scripts: Mapping[str, list[Script]]
) -> Iterator[tuple[str, Term, tuple[str, ...]]]:
    """Where the candidate's own files define it: the file, the name or the default export there, and its members."""
    for here, importer in _steps(start, file, scripts):
        for name in _files_for(here.module, importer, scripts) if here.path else ():
            for script in scripts[name]:
                own = (found for found in _exports(script, here.path[0]) if not isinstance(found, Origin))
                yield from ((name, Term(script, node), here.path[1:]) for node in own)


def _files_for(module: str, importer: str, files: Mapping[str, object]) -> list[str]:
    if module.startswith("."):
        stem = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
        stems = [stem, posixpath.splitext(stem)[0]]
    elif module.startswith(_ROOT_ALIASES):
        stems = [folder + module.partition("/")[2] for folder in ("", "src/", "src/lib/")]
    else:
        return []
    wanted = {posixpath.normpath(stem + index) for stem in stems for index in ("", "/index")}
    return [name for name in files if posixpath.splitext(name)[0] in wanted]


def _passed_on(script: Script, path: tuple[str, ...]) -> Iterator[Origin]:
    return (found.member(*path[1:]) for found in _exports(script, path[0]) if isinstance(found, Origin))


def _exports(script: Script, wanted: str) -> Iterator[Origin | Node]:
    """What the script exports under a name: another module's, or else a name or an expression of its own."""
    for statement in script.nodes("export_statement"):
        source, parts = statement.child_by_field_name("source"), {part.type: part for part in statement.children}
        own: list[Node | None] = []
        if source and "*" in parts:
            yield Origin(_module(script, source), (wanted,))
        elif source and "namespace_export" in parts:
            if script.text(parts["namespace_export"].children[-1]) == wanted:
                yield Origin(_module(script, source), ())
        elif "default" in parts:
            own = [statement.child_by_field_name("value")] if wanted == "default" else []
        elif "lexical_declaration" in parts:
            names = (script.field(declarator, "name") for declarator in parts["lexical_declaration"].named_children)
            own = [script.top_level(name) for name in names if name == wanted]
        for specifier in parts["export_clause"].named_children if "export_clause" in parts else ():
            name = script.field(specifier, "name")
            if (script.field(specifier, "alias") or name) != wanted or _is_only_a_type(specifier):
                continue
            if source:
                yield Origin(_module(script, source), (name,))
            else:
                own.append(script.top_level(name))
        yield from (origin(script, node) or node for node in own if node)
