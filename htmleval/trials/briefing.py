"""What an agent is given: its prompt, its environment and its MCP servers."""

import json
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from htmleval.artifact.baseline import Baseline
from htmleval.system.keys import environment_without_judge
from htmleval.trials.scratch import Scratch
from htmleval.trials.self_check import write_self_check
from htmleval.trials.task import Task
from htmleval.trials.toolsets import expanded, toolset_of


class Briefing(NamedTuple):
    prompt: str
    environment: Mapping[str, str]
    server_commands: list[list[str]]  # of the MCP servers that the agent starts itself


def write_briefing(task: Task, scratch: Scratch, baseline: Baseline) -> Briefing:
    plan, eval_, prompt = task.plan, task.eval, task.prompt
    prompt_file, mcp_config = scratch.given / "prompt.txt", scratch.given / "mcp.json"
    environment = _environment(scratch) | {
        "HTMLEVAL_PROMPT_FILE": str(prompt_file),
        "HTMLEVAL_MCP_CONFIG": str(mcp_config),
        "HTMLEVAL_USAGE_FILE": str(scratch.usage_file),
    }
    if plan.self_check:
        environment |= write_self_check(plan.suite, eval_, scratch, baseline)
        answer = eval_.options.output or ("." if eval_.options.workspace else "FILE")
        prompt += f"\n\nTo check your work, run: {shlex.join(['htmleval', 'grade', eval_.id, answer])}"
    servers = expanded(toolset_of(plan.suite, eval_).mcp_servers, scratch.variables)
    prompt_file.write_bytes(prompt.encode(errors="replace"))
    mcp_config.write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
    commands = [[server["command"], *server.get("args", ())] for server in servers.values() if "command" in server]
    return Briefing(prompt, environment, commands)


def _environment(scratch: Scratch) -> dict[str, str]:
    inherited = environment_without_judge()
    return {
        **{name: value for name, value in inherited.items() if not name.startswith("HTMLEVAL_") and name != "OLDPWD"},
        **scratch.public_variables,
        "PWD": str(scratch.workspace),
        "TMPDIR": str(scratch.tmp),
        "GIT_CEILING_DIRECTORIES": str(scratch.root),
        "HTMLEVAL_CACHE": str(scratch.cache),
    }
