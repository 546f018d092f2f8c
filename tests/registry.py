"""An npm registry on loopback, for packages that are missing, broken or made for a test."""

import base64
import hashlib
import io
import json
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


def tarball(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.packages, self.archives, self.requests, self.status = {}, {}, [], None

    def publish(self, name, version, files=None, *, archive=None, **fields):
        manifest = {"name": name, "version": version, **fields}
        archive = archive or tarball({"package.json": json.dumps(manifest), **(files or {})})
        path = f"/{name}/-/{version}.tgz"
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(archive).digest()).decode()
        self.archives[path] = archive
        entry = self.packages.setdefault(f"/{name}", {"name": name, "versions": {}})
        entry["versions"][version] = manifest | {"dist": {"tarball": self.url + path, "integrity": integrity}}
        entry["dist-tags"] = {"latest": version}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        registry, path = self.server, unquote(self.path)
        registry.requests.append(path)
        body = (
            json.dumps(registry.packages[path]).encode() if path in registry.packages else registry.archives.get(path)
        )
        self.send_response(registry.status or (200 if body else 404))
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@contextmanager
def own_registry(monkeypatch, folder):
    """Point npm at a new registry, and give it and htmleval empty caches."""
    with Registry() as registry:
        threading.Thread(target=registry.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("npm_config_registry", registry.url)
        monkeypatch.setenv("npm_config_noproxy", "127.0.0.1")
        monkeypatch.setenv("npm_config_cache", str(folder / "npm-cache"))
        monkeypatch.setenv("HTMLEVAL_CACHE", str(folder / "cache"))
        monkeypatch.delenv("HTMLEVAL_FETCH", raising=False)
        yield registry
        registry.shutdown()
