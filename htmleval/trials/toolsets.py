"""A trial's services, and the MCP configuration that leads the agent to them."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

from htmleval.errors import CheckError
from htmleval.grading.eval import Eval
from htmleval.suite import Definition
from htmleval.suite.options import Toolset
from htmleval.system.keys import mask_file
from htmleval.system.process import run
from htmleval.system.services import Service, free_port, http_status, is_listening, started, tethered

_READY_SECONDS = 30


def check_alive(name: str, service: Service, when: str) -> None:
    if service.exit_code is not None:
        raise CheckError(f"the service {name} exited with {service.exit_code} {when}: {service.output(500)}")


def toolset_of(suite: Definition, eval_: Eval) -> Toolset:
    return suite.options.toolsets[eval_.options.toolset] if eval_.options.toolset else Toolset()


@contextlib.contextmanager
def free_ports(toolset: Toolset) -> Iterator[dict[str, str]]:
    """A port for each service, as HTMLEVAL_PORT_<NAME>. The first is also HTMLEVAL_PORT."""
    with contextlib.ExitStack() as stack:
        ports = {_variable(name): str(stack.enter_context(free_port())) for name in _names(toolset)}
        yield ports | ({"HTMLEVAL_PORT": next(iter(ports.values()))} if ports else {})


def _names(toolset: Toolset) -> list[str]:
    return [service.name or str(number) for number, service in enumerate(toolset.services, 1)]


def _variable(name: str) -> str:
    return "HTMLEVAL_PORT_" + re.sub(r"\W", "_", name).upper()


@contextlib.contextmanager
def services(
    toolset: Toolset,
    root: Path,
    environment: Mapping[str, str],
    logs: Path,
    bubblewrap: str | None,
    cancelled: Callable[[], bool],
) -> Iterator[dict[str, Service]]:
    """Start each in turn and wait until it is ready, and give them by their names. All are stopped on the way out."""
    with contextlib.ExitStack() as stack:
        running = {}
        for name, wanted in zip(_names(toolset), toolset.services, strict=True):
            own = {**environment, "PORT": environment[_variable(name)]}
            command = tethered(["/bin/sh", "-c", wanted.command], bubblewrap)
            log = logs / f"service-{name}.log"
            stack.callback(_mask_log, log)
            service = stack.enter_context(started(command, cwd=root, env=own, log=log))
            running[name] = service
            seconds = wanted.timeout or _READY_SECONDS
            if not service.becomes_ready(partial(_is_ready, wanted.ready, root, own), seconds, cancelled):
                check_alive(name, service, "before it was ready")
                raise CheckError(f'the service {name} was not ready within {seconds:g} s. Check its "ready"')
        yield running


def _mask_log(log: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        mask_file(log)


def _is_ready(ready: str | None, root: Path, environment: Mapping[str, str]) -> bool:
    """`ready` is a URL that must answer or a command that must succeed. Without it, the port must be open."""
    if not ready:
        return is_listening("127.0.0.1", int(environment["PORT"]))
    if not ready.startswith("http://"):
        return run(ready, cwd=root, env=environment, timeout=10).ok
    status = http_status(expanded(ready, environment))
    return status is not None and status < 500


def expanded(value: Any, variables: Mapping[str, str]) -> Any:
    """With $NAME and ${NAME} filled in, at any depth. Unknown names are left for the agent's own client."""
    if isinstance(value, dict):
        return {key: expanded(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [expanded(item, variables) for item in value]
    return Template(value).safe_substitute(variables) if isinstance(value, str) else value
