from pathlib import Path

import click

from htmleval.cli.common import fetch_option, isolation_options, suite_options, suite_path
from htmleval.errors import require_extra
from htmleval.suite.loading import read_redacted


@click.command()
@fetch_option
@isolation_options
@suite_options
def command(suite: str | None, match: str | None) -> None:
    """Serve list_evals, get_eval and grade to an agent, over MCP on stdio."""
    require_extra("mcp", "mcp.server.mcpserver")
    from htmleval.integrations.mcp import build_server

    path = suite_path(suite, fallback=False).absolute()
    read_redacted(path, match)  # a suite that is broken from the start is better refused at once
    build_server(path, match, Path.cwd().resolve()).run("stdio")
