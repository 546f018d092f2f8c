"""Tailwind's Play CDN. Its script is not on npm, so Tailwind 3 is bundled with tailwind.js, to run in the page."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs

from htmleval.browser.answers import Content, file_content
from htmleval.npm.esbuild import esbuild
from htmleval.npm.package import NoSuchPackage, Package, PackageUnavailable, satisfies, split_specifier
from htmleval.npm.store import PackageStore
from htmleval.npm.tree import installed_copies

_PLUGINS = {
    "aspect-ratio": "0.4",
    "container-queries": "0.1",
    "forms": "0.5",
    "line-clamp": "0.4",
    "typography": "0.5",
}
# What the compiler imports for work on files. In a page it reads one only, its reset styles.
_STUBBED = ("fs", "path", "url", "crypto", "util", "@tailwindcss/line-clamp", "@tailwindcss/oxide")
_STUB = 'module.exports = { readFileSync: () => %s, join: () => "", deprecate: (f) => f };'
_DEFINITIONS = ('--define:process={"env":{},"argv":[]}', '--define:__dirname=""', "--define:console.warn=Boolean")


def play_cdn(store: PackageStore, path: str, query: str) -> Content:
    tailwind = store.find("tailwindcss", path.strip("/") or "3", dependencies=True)
    if not satisfies(tailwind.version, "3"):
        raise NoSuchPackage(f"{tailwind.id} on the Play CDN, which has version 3 only")
    plugins = []
    for plugin in filter(None, ",".join(parse_qs(query).get("plugins", ())).split(",")):
        name, wanted, _ = split_specifier(plugin.strip())
        if name not in _PLUGINS:
            raise NoSuchPackage(f"plugin {name} on the Play CDN")
        plugins.append(
            store.find(f"@tailwindcss/{name}", wanted if "@" in plugin else _PLUGINS[name], dependencies=True)
        )
    source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    script = store.derived([tailwind, *plugins], source, lambda: _bundle(store, source, tailwind, plugins))
    return replace(file_content("tailwind.js", script.encode()), is_equivalent=True)


def _bundle(store: PackageStore, source: str, tailwind: Package, plugins: list[Package]) -> str:
    preflight = (tailwind.folder / "lib/css/preflight.css").read_text(encoding="utf-8")
    required = ", ".join(f"require({json.dumps(str(plugin.folder))})" for plugin in plugins)
    with tempfile.TemporaryDirectory(prefix="htmleval-tailwind-") as scratch:
        folder = Path(scratch)
        (folder / "entry.js").write_text(source, encoding="utf-8")
        (folder / "plugins.js").write_text(f"export default [{required}];", encoding="utf-8")
        (folder / "stub.js").write_text(_STUB % json.dumps(preflight), encoding="utf-8")
        aliases = {"tailwindcss": str(tailwind.folder)} | dict.fromkeys(_STUBBED, "./stub.js")
        if postcss := next(installed_copies("postcss", tailwind.folder), None):
            aliases["postcss"] = str(postcss.folder)
        arguments = ["entry.js", "--bundle", "--minify", *_DEFINITIONS]
        arguments += [f"--alias:{name}={target}" for name, target in aliases.items()]
        build = esbuild(store, arguments, folder)
    if build.errors:
        raise PackageUnavailable(
            f"{tailwind.id} could not be bundled for the browser: {build.errors[0].text}. "
            'Supply the script with the suite\'s "remote" key'
        )
    return build.files["entry.js"].decode()
