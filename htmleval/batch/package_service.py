"""npm packages for a cluster's workers, which ask the client for each as a page needs it.

So every worker uses the client's versions, the suite's `node_modules` included, and none needs npm or a registry.
"""

import contextlib
import hashlib
import io
import os
import tarfile
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from distributed import Queue, Variable, get_client

from htmleval.batch.packing import folder_on_worker, unpack
from htmleval.limits import NPM_SECONDS
from htmleval.npm.package import NoSuchPackage, Package, PackageUnavailable
from htmleval.npm.store import PackageSource
from htmleval.npm.tree import with_dependencies
from htmleval.verdict import Json

_ANSWER_SECONDS = 3 * NPM_SECONDS


class PackageService:
    """The client's side. Workers reach it through the queue called `name`."""

    def __init__(self, client: Any, source: PackageSource) -> None:
        self.name = f"htmleval-packages-{uuid.uuid4().hex}"
        self._client, self._source = client, source
        self._requests: Any = Queue(self.name, client)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with ThreadPoolExecutor(4) as pool, contextlib.suppress(Exception):  # it ends when the client closes
            while True:
                pool.submit(self._reply, *self._requests.get())

    def _reply(self, reply_to: str, method: str, arguments: list[Any]) -> None:
        answer: Json
        try:
            if method == "installed":
                answer = {"installed": self._source.installed(*arguments)}
            else:
                name, wanted, dependencies = arguments
                answer = _packed(self._source.find(name, wanted, dependencies), dependencies)
        except NoSuchPackage as missing:
            answer = {"missing": missing.args[0]}
        except (PackageUnavailable, OSError) as error:
            answer = {"unavailable": str(error)}
        Variable(reply_to, self._client).set(answer)


def _place(package: Package) -> str:
    """As pnpm lays them out: each package in a `node_modules` of its own, beside links to its dependencies."""
    return f"{hashlib.sha256(os.fsencode(package.folder)).hexdigest()[:16]}/node_modules/{package.name}"


def _packed(package: Package, dependencies: bool) -> Json:
    tree = with_dependencies(package) if dependencies else {package: {}}
    archives: dict[str, bytes] = {}
    links: dict[str, str] = {}
    for member, found in tree.items():
        archives[_place(member)] = _archive(member.folder)
        beside = _place(member).removesuffix(member.name)
        links |= {beside + name: _place(other) for name, other in found.items() if name != member.name}
    return {"place": _place(package), "fetched": package.is_fetched, "archives": archives, "links": links}


def _archive(folder: Path) -> bytes:
    def own_files(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if member.name in ("./node_modules", "./.git") else member

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(folder, ".", filter=own_files)
    return packed.getvalue()


class ClientPackages:
    """The worker's side. It keeps what it is sent until the worker ends."""

    def __init__(self, service: str) -> None:
        self._client: Any = get_client()
        self._requests: Any = Queue(service, self._client)
        self._folder = folder_on_worker("packages")
        self._found: dict[tuple[str, str, bool], Package] = {}
        self._unpacking = threading.Lock()

    def installed(self, name: str) -> bool:
        return bool(self._ask("installed", name)["installed"])

    def find(self, name: str, wanted: str, dependencies: bool) -> Package:
        request = (name, wanted, dependencies)
        if request not in self._found:
            answer = self._ask("find", *request)
            with self._unpacking:
                self._unpack(answer)
            self._found[request] = Package(name, self._folder / answer["place"], answer["fetched"])
        return self._found[request]

    def _ask(self, method: str, *arguments: object) -> Json:
        reply: Any = Variable(f"htmleval-reply-{uuid.uuid4().hex}", self._client)
        self._requests.put([reply.name, method, arguments])
        try:
            answer: Json = reply.get(timeout=_ANSWER_SECONDS)
        except TimeoutError:
            raise PackageUnavailable(f"the cluster's client sent no {arguments[0]}. Run the batch again") from None
        reply.delete()
        if "missing" in answer:
            raise NoSuchPackage(answer["missing"])
        if "unavailable" in answer:
            raise PackageUnavailable(answer["unavailable"])
        return answer

    def _unpack(self, answer: Json) -> None:
        for place, archive in answer["archives"].items():
            if not (self._folder / place).exists():
                unpack(archive, self._folder / place)
        for place, target in answer["links"].items():
            if not (link := self._folder / place).is_symlink():
                link.parent.mkdir(exist_ok=True)
                link.symlink_to(self._folder / target)


@cache
def client_packages(service: str) -> ClientPackages:
    """Call it from a task, where the worker's connection can be found."""
    return ClientPackages(service)
