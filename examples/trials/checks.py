"""These rules read the database that the agent left behind, and ignore what it says it did."""

import sqlite3
from contextlib import closing
from pathlib import Path


def resolutions(candidate):
    with closing(sqlite3.connect(Path(candidate.environment["HTMLEVAL_STATE_DIR"], "desk.db"))) as database:
        return dict(database.execute("select id, resolution from tickets"))


def duplicate_closed(candidate):
    return resolutions(candidate)[3] == "DUP-1"


def others_untouched(candidate):
    found = resolutions(candidate)
    return found[1] is None and found[2] is None
