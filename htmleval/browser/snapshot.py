"""Reading the live DOM, and Chromium's accessibility tree for it."""

import json
from collections.abc import Sequence
from typing import Any

from htmleval.artifact.html.roles import NO_ROLE, ROLES, SYNONYMS
from htmleval.artifact.html.snapshot import AccessibleNode, LiveNode, Snapshot
from htmleval.artifact.html.states import STATES, aria_state
from htmleval.browser.tab import Tab
from htmleval.errors import CheckError
from htmleval.limits import MAX_NESTING, MAX_RENDERED_NODES
from htmleval.verdict import Json

_PICK = "(found) => found.forEach((element) => element.dispatchEvent(new Event('htmleval-pick', {composed: true})))"
_ROLES_OF_NO_NOTE = ("sectionheader", "sectionfooter")


async def take_snapshot(
    tab: Tab, *, accessibility: bool = True, by_eye: bool = False, selectors: Sequence[str] = ()
) -> Snapshot:
    """Each of the options costs time. Without `by_eye`, all that is laid out and visible counts as shown."""
    report = json.loads(await tab.call("probe.snapshot", MAX_RENDERED_NODES, by_eye, selectors))
    nodes = [LiveNode(*fields) for fields in report["nodes"]]
    _check_size(nodes)
    selected = {
        selector: await _select_with_playwright(tab, selector) if ids is None else ids
        for selector, ids in zip(selectors, report["selected"], strict=True)
    }
    accessible = await _accessibility_tree(tab, nodes) if accessibility else {}
    return Snapshot(nodes, accessible, selected, report["focused"], report["modals"])


async def read_property(tab: Tab, element_id: int, name: str) -> Any:
    """In the page's own world, since a component's properties exist only there."""
    found = await _deeply_serialised(tab, f"[probe.elementOf({element_id})].filter(Boolean)")
    if not found:
        return None
    element = await tab.send("DOM.resolveNode", {"backendNodeId": found[0]})
    call = {"functionDeclaration": "function (name) { return this[name] }", "arguments": [{"value": name}]}
    answer = await tab.send(
        "Runtime.callFunctionOn", call | {"objectId": element["object"]["objectId"], "returnByValue": True}
    )
    return answer["result"].get("value")


def _check_size(nodes: Sequence[LiveNode]) -> None:
    depths: list[int] = []
    for node in nodes:
        depths.append(depths[node.parent] + 1 if node.parent >= 0 else 1)
    if len(nodes) > MAX_RENDERED_NODES or max(depths, default=0) > MAX_NESTING + 1:
        raise CheckError(f"the rendered page has over {MAX_RENDERED_NODES:,} nodes, or nests over {MAX_NESTING} deep")


async def _select_with_playwright(tab: Tab, selector: str) -> list[int]:
    await tab.limited(tab.page.locator(f"css={selector}").evaluate_all(_PICK))
    ids: list[int] = await tab.call("probe.takePickedIds()")
    return ids


async def _deeply_serialised(tab: Tab, elements: str) -> list[int]:
    """The protocol's ids for an array of elements. Deep serialisation gives them all in one call."""
    options = {"serialization": "deep", "maxDepth": 1}
    answer = await tab.send(
        "Runtime.evaluate", {"expression": elements, "contextId": await tab.world(), "serializationOptions": options}
    )
    return [element["value"]["backendNodeId"] for element in answer["result"]["deepSerializedValue"]["value"]]


async def _accessibility_tree(tab: Tab, nodes: Sequence[LiveNode]) -> dict[int, AccessibleNode]:
    tree = await tab.send("Accessibility.getFullAXTree", {})
    backend_ids = await _deeply_serialised(tab, "probe.lastSnapshot()")
    # The two differ in length only if the page has been replaced meanwhile, which the caller finds out.
    ids = dict(zip(backend_ids, (node.id for node in nodes if node.id is not None), strict=False))
    exposed = (node for node in tree["nodes"] if not node["ignored"] and node.get("backendDOMNodeId") in ids)
    return {ids[node["backendDOMNodeId"]]: _accessible_node(node) for node in exposed}


def _accessible_node(node: Json) -> AccessibleNode:
    reported = node.get("role", {}).get("value", "")
    role = NO_ROLE if reported in _ROLES_OF_NO_NOTE else SYNONYMS.get(reported, reported)
    properties = {item["name"]: item["value"].get("value") for item in node.get("properties", ())}
    states = {name: aria_state(value) if isinstance(value, str) else value for name, value in properties.items()}
    return AccessibleNode(
        role if role in ROLES or role == NO_ROLE else None,
        node.get("name", {}).get("value", "").encode(errors="replace").decode(),
        {name: value for name, value in states.items() if name in STATES},
    )
