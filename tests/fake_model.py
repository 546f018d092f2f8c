"""An OpenAI-compatible server on loopback that plays a script."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def serving(*script):
    """Each step is a reply's text, an HTTP status, or seconds to stay silent. The last one repeats."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append({"key": self.headers["Authorization"], **body})
            step = script[min(len(requests), len(script)) - 1]
            if isinstance(step, float):
                time.sleep(step)
                return
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": step}}
            answer = {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}
            data = json.dumps(answer if isinstance(step, str) else {"error": self.headers["Authorization"]}).encode()
            self.send_response(200 if isinstance(step, str) else step)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                "Retry-After": 0,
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
