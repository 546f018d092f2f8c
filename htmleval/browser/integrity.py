"""Keeping `integrity` attributes true where we serve an equivalent of a CDN's file, and not its very bytes."""

import base64
import hashlib
from urllib.parse import urljoin

from htmleval.artifact.html.tree import Element
from htmleval.browser.answers import Content, Request
from htmleval.browser.remote import Remote


def integrity_for(element: Element, remote: Remote) -> str | None:
    """A value to replace the element's own. A CDN's very bytes get none, so a wrong hash still fails."""
    address = (element.attr("src") or element.attr("href") or "").strip()
    if not element.attr("integrity") or not address.startswith(("https://", "http://", "//")):
        return None
    try:
        answer = remote.answer(Request(urljoin("https:", address)))
    except ValueError:  # not a URL
        return None
    if not (isinstance(answer, Content) and answer.is_equivalent):
        return None
    return "sha512-" + base64.b64encode(hashlib.sha512(answer.body).digest()).decode()
