"""Runs a command in a new network namespace, beside a model server on its loopback, which `$MODEL_URL` names.

A prompt is "Say ", then the JSON body that the server is to answer it with.
"""

import json
import os
import subprocess
import sys

from fake_model import serving


def echo(handler):
    prompt = handler.body.get("input") or handler.body["messages"][-1]["content"]
    handler.reply(200, json.loads((prompt if isinstance(prompt, str) else prompt[0]["text"]).removeprefix("Say ")))


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with serving(echo) as (url, _):
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"MODEL_URL": url}))
