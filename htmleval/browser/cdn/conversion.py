"""Turning one file of a package into a module that a browser can import, be it CommonJS or a module already."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass

from htmleval.npm.esbuild import Build, esbuild
from htmleval.npm.exports import subpaths
from htmleval.npm.package import Package, PackageUnavailable, split_specifier
from htmleval.npm.store import PackageStore
from htmleval.verdict import Json

# Node's own modules, with the package that does the same in a browser, if there is one.
NODE_BUILT_INS: dict[str, str | None] = {
    **dict.fromkeys(
        "child_process crypto fs http https module net os perf_hooks tls tty vm worker_threads zlib".split()
    ),
    **{name: name for name in ("assert", "buffer", "events", "process", "string_decoder", "url", "util")},
    "path": "path-browserify",
    "stream": "stream-browserify",
}
_MOST_SEPARATE_FILES = 40
_NAME = r"[A-Za-z_$][\w$]*"
# These read esbuild's output, which has one layout whatever the source's was.
_IMPORT = re.compile(r'(\bfrom |^import |\bimport\(\s*(?:/\*.*?\*/\s*)*)"([^"\n]+)"', re.M)
_DEFAULT_EXPORT = re.compile(r"^export default (require_\w+\(\));$", re.M)
_EXPORTED_NAME = re.compile(rf'\bexports\d*\.({_NAME}) = |\bdefineProperty\(exports\d*, "({_NAME})"')
_ANY_PROPERTY = re.compile(rf"\.({_NAME}) = |[{{,]\s+({_NAME})(?=[:,(]|\s+}})")
_REEXPORT = re.compile(r'(?:\bmodule\d*\.exports = |__exportStar\)?\()__require\("([^"]+)"\)')
_URL = re.compile(r"\w+://|data:")
_READS_PROCESS = re.compile(r"(?<![.\w])process\.env\b")
_DECLARES_PROCESS = re.compile(r"^(?:var |let |const |function |import .*\b)process\b", re.M)
_PROCESS = "var process = globalThis.process ?? { env: {}, browser: true, versions: {}, nextTick: queueMicrotask };"


@dataclass(frozen=True)
class Module:
    code: str
    has_default: bool
    packages: list[str]  # the specifiers by which it imports packages
    files: dict[str, str]  # the files of its own package that it imports, by specifier

    def linked(self, package_url: Callable[[str], str], file_url: Callable[[str], str]) -> str:
        """The code, importing from those URLs."""
        urls = {specifier: package_url(specifier) for specifier in self.packages}
        urls |= {specifier: file_url(path) for specifier, path in self.files.items()}
        return _IMPORT.sub(
            lambda found: found[1] + json.dumps(urls[found[2]]) if found[2] in urls else found[0], self.code
        )


def convert(store: PackageStore, package: Package, path: str, mode: str) -> Module:
    """`mode` is the value of NODE_ENV."""

    def make() -> str:
        return json.dumps(asdict(_convert(store, package, path, mode)))

    return Module(**json.loads(store.derived([package], f"module {mode} {path}", make)))


def _convert(store: PackageStore, package: Package, path: str, mode: str) -> Module:
    options = [f"./{path}", "--format=esm", "--platform=browser", "--tsconfig-raw={}", "--define:global=globalThis"]
    options += [f'--define:process.env.NODE_ENV="{mode}"']
    bundle = _build(store, package, [*options, "--bundle", "--packages=external", "--loader:.css=empty"])
    inputs: Json = bundle.metafile["inputs"]
    if any(name.startswith("../") for name in inputs):
        raise PackageUnavailable(f"{package.id}/{path} imports a file from outside its package")
    (output,) = bundle.metafile["outputs"].values()
    if _keeps_files_apart(package, inputs):
        code, imports = _code(_build(store, package, options)), inputs[output["entryPoint"]]["imports"]
    else:
        code, imports = _code(bundle), output["imports"]
    external = [each for each in imports if each.get("external") and not _URL.match(each["path"])]
    required = {each["path"] for each in external if each["kind"] == "require-call"}
    return Module(
        code=_for_a_browser(code, sorted(specifier for specifier in required if _is_needed(package, specifier))),
        has_default="default" in output["exports"],
        packages=sorted({each["path"] for each in external}),
        files={each["original"]: each["path"] for each in imports if not each.get("external") and "original" in each},
    )


def _for_a_browser(code: str, required: list[str]) -> str:
    """With what Node would have given it: `require`, `process` and the names that CommonJS exports."""
    lines = [_require_function(required)] if required else []
    if _READS_PROCESS.search(code) and not _DECLARES_PROCESS.search(code):
        lines.append(_PROCESS)
    return "\n".join([*lines, _DEFAULT_EXPORT.sub(lambda found: _commonjs_exports(code, found[1]), code)])


def _build(store: PackageStore, package: Package, arguments: list[str]) -> Build:
    build = esbuild(store, arguments, package.folder)
    if build.errors:
        raise PackageUnavailable(
            f"{package.id} could not be made into a module: {build.errors[0].text}. "
            'Supply it with the suite\'s "remote" key'
        )
    return build


def _code(build: Build) -> str:
    (code,) = build.files.values()
    return code.decode(errors="replace")


def _keeps_files_apart(package: Package, inputs: Json) -> bool:
    """Entry points such as `chart.js` and `chart.js/auto` share state, which a bundle for each would split."""
    has_several_entries = len(subpaths(package).keys() - {"./package.json"}) > 1
    are_modules = all(each.get("format") == "esm" for each in inputs.values())
    return has_several_entries and are_modules and 1 < len(inputs) <= _MOST_SEPARATE_FILES


def _is_needed(package: Package, specifier: str) -> bool:
    """Code that requires an optional or undeclared package does so in a `try`, and manages without."""
    name = split_specifier(specifier.removeprefix("node:"))[0]
    is_declared = name in package.dependencies and name not in package.table("peerDependenciesMeta")
    return is_declared or name == package.name or name in NODE_BUILT_INS


def _require_function(specifiers: list[str]) -> str:
    """esbuild leaves `require` of another package to a function of that name."""
    imports = [f"import * as __package{index} from {json.dumps(name)};" for index, name in enumerate(specifiers)]
    table = ", ".join(f"{json.dumps(name)}: __package{index}" for index, name in enumerate(specifiers))
    function = f"""var require = (name) => {{
  const found = {{ {table} }}[name];
  if (!found) throw new Error(`Cannot find module ${{name}}`);
  return found["module.exports"] ?? {{ __esModule: true, ...found }};
}};"""
    return "\n".join([*imports, function])


def _commonjs_exports(code: str, value: str) -> str:
    """A module must list its names, and the code may not be run to learn them.

    Most packages assign to `exports`. For the rest, such as UMD builds, any property's name may be one.
    """
    found = _EXPORTED_NAME.findall(code) or _ANY_PROPERTY.findall(code)
    names = sorted({first or second for first, second in found} - {"default", "__esModule", "caller", "arguments"})
    lines = [
        f"const __exports = {value};",
        'export default __exports?.__esModule && "default" in __exports ? __exports.default : __exports;',
        'export { __exports as "module.exports" };',
        *(f"const __export_{name} = __exports?.{name}; export {{ __export_{name} as {name} }};" for name in names),
        *(f'export * from "{specifier}";' for specifier in _REEXPORT.findall(code)),
    ]
    return "\n".join(lines)
