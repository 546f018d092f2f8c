"""An OpenAI-compatible server on loopback that plays a script."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", usage=None, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return {"choices": [choice], "usage": usage or {"prompt_tokens": 7, "completion_tokens": 3}}


def keep_alive(handler):
    """A step: blank lines for five seconds, and no reply."""
    handler.send_response(200)
    handler.end_headers()
    with contextlib.suppress(OSError):
        for _ in range(100):
            handler.wfile.write(b"\n")
            time.sleep(0.05)


@contextlib.contextmanager
def serving(*script):
    """Each step is a reply's text, a whole body, an HTTP status (alone or with headers), seconds to stay silent, or a
    function of the request's handler. The last one repeats."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append({"key": self.headers["Authorization"], "path": self.path, "headers": self.headers, **body})
            match step := script[min(len(requests), len(script)) - 1]:
                case float():
                    time.sleep(step)
                case str():
                    self.reply(200, completion(step))
                case dict():
                    self.reply(200, step)
                case int():
                    self.reply(step, {"error": self.headers["Authorization"]}, {"retry-after-ms": 1})
                case (status, headers):
                    self.reply(status, {"error": "later"}, headers)
                case _:
                    step(self)

        def reply(self, status, body, headers=None):
            data = json.dumps(body).encode()
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **(headers or {}),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()
