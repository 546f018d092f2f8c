"""examples/react, with the real Mantine."""

import json
import shutil

from support import ROOT, cli

EXAMPLE = ROOT / "examples" / "react"


def test_the_suite_is_sound(tmp_path, node_modules, fetching, chromium):
    folder = shutil.copytree(EXAMPLE, tmp_path / "react", ignore=shutil.ignore_patterns("node_modules"))
    wanted = json.loads((EXAMPLE / "package.json").read_text())["dependencies"]
    (folder / "node_modules").symlink_to(node_modules(*(f"{name}@{version}" for name, version in wanted.items())))
    done = cli("--all", "--strict", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "fixtures/no-label.tsx:19:7" in cli("newsletter", "fixtures/no-label.tsx", cwd=folder).stdout
