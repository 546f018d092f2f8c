"""A run of `htmleval run`."""

import os
import shutil

from support import cli, json_lines


def run(folder, agent, *arguments, trials=1, results="../out", **keywords):
    """The finished command, and the stored results."""
    done = cli("run", "--agent", agent, "--trials", trials, "--results", results, *arguments, cwd=folder, **keywords)
    return done, stored(folder / results)


def stored(results):
    return json_lines((results / "results.jsonl").read_text())


def statuses(results):
    return [result["status"] for result in results]


def without_bubblewrap(folder, *programs):
    """An environment whose PATH has only the shell and these programs, for a user who does without isolation."""
    (folder / "bin").mkdir()
    for name in ("sh", *programs):
        os.symlink(shutil.which(name), folder / "bin" / name)
    return {"PATH": str(folder / "bin"), "HTMLEVAL_ISOLATION": "off"}
