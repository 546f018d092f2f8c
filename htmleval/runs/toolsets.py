"""A trial's services, and the MCP configuration that leads the agent to them."""

import contextlib
import http.client
import re
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from htmleval.engines.keys import mask
from htmleval.engines.process import Process, run
from htmleval.errors import CheckError
from htmleval.rules import Spec

_READY_SECONDS = 30
_ports_in_use: set[int] = set()  # a port is free between being chosen and being bound, so trials must not share one
_choosing = threading.Lock()


class Service(NamedTuple):
    name: str
    process: Process
    log: Path

    def check_alive(self, when: str) -> None:
        if (code := self.process.popen.poll()) is not None:
            output = mask(self.log.read_bytes()[-2000:].decode("utf-8", "replace"))[-500:].strip()
            raise CheckError(f"the service {self.name} exited with {code} {when}: {output}")


@contextlib.contextmanager
def free_ports(toolset: Spec) -> Iterator[dict[str, str]]:
    """A port for each service, as HTMLEVAL_PORT_<NAME>. The first is also HTMLEVAL_PORT."""
    ports: dict[str, int] = {}
    with _choosing:
        for name in _names(toolset):
            while _variable(name) not in ports:
                with socket.create_server(("127.0.0.1", 0)) as probe:
                    if (port := probe.getsockname()[1]) not in _ports_in_use:
                        _ports_in_use.add(port)
                        ports[_variable(name)] = port
    try:
        first = {"HTMLEVAL_PORT": str(next(iter(ports.values())))} if ports else {}
        yield {variable: str(port) for variable, port in ports.items()} | first
    finally:
        _ports_in_use.difference_update(ports.values())


def _names(toolset: Spec) -> list[str]:
    return [service.get("name", str(number)) for number, service in enumerate(toolset.get("services", ()), 1)]


def _variable(name: str) -> str:
    return "HTMLEVAL_PORT_" + re.sub(r"\W", "_", name).upper()


@contextlib.contextmanager
def services(
    toolset: Spec,
    root: Path,
    environment: Mapping[str, str],
    logs: Path,
    tether: Callable[[str], str | Sequence[str]],
    cancelled: Callable[[], bool],
) -> Iterator[list[Service]]:
    """Start each in turn and wait until it is ready. All are stopped on the way out."""
    with contextlib.ExitStack() as stack:
        started = []
        for name, spec in zip(_names(toolset), toolset.get("services", ()), strict=True):
            own = {**environment, "PORT": environment[_variable(name)]}
            log = logs / f"service-{name}.log"
            with open(log, "wb") as output:
                process = stack.enter_context(Process(tether(spec["command"]), cwd=root, env=own, stdout=output))
            started.append(service := Service(name, process, log))
            seconds = spec.get("timeout", _READY_SECONDS)
            deadline = time.monotonic() + seconds
            while not _is_ready(spec.get("ready"), root, own):
                service.check_alive("before it was ready")
                if time.monotonic() > deadline or cancelled():
                    raise CheckError(f'the service {name} was not ready within {seconds:g} s. Check its "ready"')
                time.sleep(0.05)
        yield started


def _is_ready(ready: str | None, root: Path, environment: Mapping[str, str]) -> bool:
    """`ready` is a URL that must answer or a command that must succeed. Without it, the port must be open."""
    if ready and not ready.startswith("http://"):
        return run(ready, cwd=root, env=environment, timeout=10).ok
    try:
        url = urlsplit(expanded(ready or "http://127.0.0.1:$PORT", environment))
        with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=2)) as connection:
            connection.connect()
            if ready:
                connection.request("GET", f"{url.path or '/'}?{url.query}".removesuffix("?"))
            return not ready or connection.getresponse().status < 500
    except (OSError, ValueError, http.client.HTTPException):
        return False


def expanded(value: Any, variables: Mapping[str, str]) -> Any:
    """With $NAME and ${NAME} filled in, at any depth. Unknown names are left for the agent's own client."""
    if isinstance(value, dict):
        return {key: expanded(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [expanded(item, variables) for item in value]
    return Template(value).safe_substitute(variables) if isinstance(value, str) else value
