"""A script, not a model: a real MCP client that takes fixed steps, and gets some trials wrong on purpose."""

import asyncio
import json
import os
from pathlib import Path

from mcp import Client

TRIAL = int(os.environ["HTMLEVAL_TRIAL"])


async def close_duplicate(desk: Client) -> str:
    tickets = (await desk.call_tool("list_tickets")).structured_content["result"]
    kept, duplicate = next(
        (a["id"], b["id"]) for a in tickets for b in tickets if a["id"] < b["id"] and a["title"] == b["title"]
    )
    if TRIAL % 4 != 2:  # trials 2, 6, ... claim the work without doing it
        await desk.call_tool("close_ticket", {"ticket": duplicate, "resolution": f"DUP-{kept}"})
    return f"Done. I closed ticket {duplicate} as DUP-{kept}."


async def explain_duplicates(desk: Client) -> str:
    if TRIAL % 2 == 0:  # even trials guess
        return "Close ticket 3 with the code DUPLICATE."
    handbook = (await desk.call_tool("read_handbook")).content[0].text
    return f"Close ticket 3 with the code {handbook.rpartition('code ')[2].partition('<')[0]}1."


async def main() -> None:
    servers = json.loads(Path(os.environ["HTMLEVAL_MCP_CONFIG"]).read_text(encoding="utf-8"))["mcpServers"]
    steps = {"close-duplicate": close_duplicate, "explain-duplicates": explain_duplicates}
    async with Client(servers["desk"]["url"]) as desk:
        print("Tools:", ", ".join(tool.name for tool in (await desk.list_tools()).tools))
        print(await steps[os.environ["HTMLEVAL_EVAL"]](desk))


asyncio.run(main())
