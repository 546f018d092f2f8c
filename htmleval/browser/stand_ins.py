"""What takes the place of remote images and fonts. A page can be judged without them, but should keep its shape."""

import re
from urllib.parse import parse_qs, urlsplit

from htmleval.browser.answers import Request, StandIn, file_content

_FONT_HOSTS = (
    "api.fontshare.com",
    "fonts.bunny.net",
    "fonts.cdnfonts.com",
    "fonts.googleapis.com",
    "rsms.me",
    "use.typekit.net",
)
_USUAL_SIZE = (600, 400)
# As placeholder services have it: /600x400, /600/400, or /150 for a square.
_SIZE_IN_PATH = re.compile(r"/(\d{1,4})x(\d{1,4})\b")
_SIZE_AT_END = re.compile(r"/([1-9]\d{0,3})/([1-9]\d{0,3})(?:\.\w+|/)?$")
_SIDE_IN_PATH = re.compile(r"^/(\d{2,4})(?:[/.@]|$)")


def stand_in(request: Request) -> StandIn | None:
    host = urlsplit(request.url).netloc
    if request.resource_type == "image":
        width, height = image_size(request.url)
        image = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
            '<rect width="100%" height="100%" fill="#999"/></svg>'
        )
        return StandIn(file_content("image.svg", image.encode()), f"grey boxes stand in for the images from {host}")
    if request.resource_type == "font" or (request.resource_type == "stylesheet" and host in _FONT_HOSTS):
        return StandIn(file_content("fonts.css", b""), f"local fonts stand in for the fonts from {host}")
    return None


def image_size(url: str) -> tuple[int, int]:
    """The size that a URL asks for, if it says."""
    parts = urlsplit(url)
    query = {
        key: int(value[0]) for key, value in parse_qs(parts.query).items() if re.fullmatch(r"[0-9]{1,4}", value[0])
    }
    width, height = query.get("w") or query.get("width"), query.get("h") or query.get("height")
    if width:
        return width, height or width * 2 // 3
    if side := height or query.get("size") or query.get("s"):
        return side, side
    if sizes := _SIZE_IN_PATH.search(parts.path) or _SIZE_AT_END.search(parts.path):
        return int(sizes[1]), int(sizes[2])
    if square := _SIDE_IN_PATH.search(parts.path):
        return int(square[1]), int(square[1])
    return _USUAL_SIZE
