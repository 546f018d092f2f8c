"""An MCP server through which an agent reads its task and checks its work."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from htmleval.errors import HtmlevalError, UsageError
from htmleval.reports.catalogue import detail_lines, listing_lines
from htmleval.reports.feedback import feedback
from htmleval.suite import Definition, Suite
from htmleval.suite.loading import read_redacted
from htmleval.version import __version__

_INSTRUCTIONS = (
    "Before you report work as done, call grade on it, fix what the reply names, and repeat until it passes."
)


def build_server(suite_path: Path, match: str | None, folder: Path) -> MCPServer:
    server = MCPServer("htmleval", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    read_only = ToolAnnotations(read_only_hint=True)

    @contextlib.contextmanager
    def current_suite() -> Iterator[Definition]:
        """Read anew for every call, so that an edit counts at once."""
        try:
            yield read_redacted(suite_path, match)
        except HtmlevalError as error:
            raise ToolError(str(error)) from None

    @server.tool(annotations=read_only, structured_output=False)
    def list_evals() -> str:
        """List the evals: each one's id and the start of its prompt."""
        with current_suite() as suite:
            return "\n".join(listing_lines(suite.choose()))

    @server.tool(annotations=read_only, structured_output=False)
    def get_eval(eval: str) -> str:
        """Get an eval's prompt, its input files and the rules that an answer must keep."""
        with current_suite() as suite:
            return "\n".join(detail_lines(suite, suite.eval(eval)))

    # Plain strings, because the SDK would parse an optional argument that happens to be JSON.
    @server.tool(structured_output=False)
    def grade(eval: str, content: str = "", path: str = "", filename: str = "") -> str:
        """Grade an answer against an eval.

        Give either `content` (a page or a reply; the ending of `filename` says which) or the `path` of a file or
        folder in the project. The reply starts with [PASS] or [FAIL], then names each failing rule and what to change.
        """
        with current_suite() as suite:
            if bool(content) == bool(path):
                raise UsageError("Give either content or path.")
            if content:
                return feedback(Suite(suite).grade_text(eval, content, filename or None, first_hand=True))
            return feedback(Suite(suite).grade(eval, _inside(folder, path), first_hand=True))

    return server


def _inside(folder: Path, path: str) -> Path:
    """`folder` is the working folder, with its links resolved."""
    resolved = Path(os.path.realpath(folder / path)) if "\0" not in path else None
    if resolved is None or not resolved.is_relative_to(folder):
        raise UsageError(f"{path}: outside the folder that this server was started in. Pass the text as content.")
    return resolved.relative_to(folder)
