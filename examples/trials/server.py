"""A help desk in SQLite, served over MCP. Each trial starts its own, with a new database."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

DATABASE = Path(os.environ["HTMLEVAL_STATE_DIR"], "desk.db")


def query(sql: str, *values: object) -> list[dict]:
    with closing(sqlite3.connect(DATABASE)) as database, database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(sql, values)]


def read_handbook() -> str:
    """How the help desk handles tickets."""
    return (
        "Of two tickets for one problem, keep the one with the lower number open. "
        "Close the other with the resolution code DUP-<number of the ticket kept>."
    )


def list_tickets() -> list[dict]:
    """Every ticket. An open one has no resolution."""
    return query("select * from tickets order by id")


def close_ticket(ticket: int, resolution: str) -> str:
    """Close a ticket with a resolution code."""
    if not query("select 1 from tickets where id = ?", ticket):
        raise ToolError(f"There is no ticket {ticket}.")
    query("update tickets set resolution = ? where id = ?", resolution, ticket)
    return f"Closed ticket {ticket}."


query("create table tickets (id integer primary key, title text not null, resolution text)")
for title in ("The printer jams", "The VPN drops", "The printer jams"):
    query("insert into tickets (title) values (?)", title)

server = MCPServer("desk")
for tool in [read_handbook] if "--docs-only" in sys.argv else [read_handbook, list_tickets, close_ticket]:
    server.add_tool(tool)
server.run("streamable-http", host="127.0.0.1", port=int(os.environ["PORT"]))
