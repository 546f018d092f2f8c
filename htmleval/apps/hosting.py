"""What there is to open in an artifact: pages, a component, or a page that is the frame of a bundled app."""

import posixpath
from urllib.parse import unquote, urlsplit

from htmleval.apps.modules import main_component
from htmleval.apps.options import App
from htmleval.artifact import Artifact, Page
from htmleval.artifact.filetypes import ending
from htmleval.artifact.html.tree import attributes

_SERVED = "index.html"  # the name of the page that an app's own server gives


def page_names(artifact: Artifact, app: App | None) -> list[str]:
    """The pages in scope or, if there is none, the main React component."""
    if app and app.options.has_own_server:
        return [_SERVED]
    if pages := [name for name in artifact.scope if is_page(artifact, name)]:
        return pages
    main = main_component(artifact.narrowed([name for name in artifact.scope if name in artifact.files]))
    return [main.name] if main else []


def is_page(artifact: Artifact, name: str) -> bool:
    is_an_image = name.endswith((".svg", ".xml")) and (artifact.is_folder or name != artifact.files[0])
    return not is_an_image and isinstance(artifact.load(name), Page)


def hosted_modules(artifact: Artifact, name: str, page: Page) -> dict[str, str]:
    """The files that must be bundled for the page, each with the path at which the page asks for it, if it does."""
    if not any(ending(file) in ("jsx", "tsx", "ts", "js") for file in artifact.files):
        return {}
    scripts = [attributes(script) for script in page.tree.select("script")]
    if not scripts and name.endswith("public/index.html"):  # as in Create React App, whose build adds the tag
        main = main_component(artifact.narrowed(artifact.files))
        return {main.name: ""} if main and main.mounts_itself else {}
    hosted, folder = {}, posixpath.dirname(name)
    for script in scripts:
        url = urlsplit(script.get("src", "").replace("[", "%5B").replace("]", "%5D"))
        if script.get("type") == "module" and not url.netloc:
            path = unquote(url.path)
            file = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))  # its folder is the project's top
            if file in artifact.files and _needs_bundling(artifact, file):
                hosted[file] = posixpath.normpath(path).lstrip("/")
    return hosted


def _needs_bundling(artifact: Artifact, file: str) -> bool:
    return ending(file) == "ts" or main_component(artifact.narrowed([file])) is not None
