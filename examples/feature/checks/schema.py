"""Run in the candidate's folder: the table takes a loan, and refuses a negative deposit."""

import sqlite3
import sys
from pathlib import Path

INSERT = "insert into loans (branch, tool, deposit_cents, due_on) values ('north', 'drill', ?, '2030-01-15')"

database = sqlite3.connect(":memory:")
database.executescript(Path("db/loans.sql").read_text(encoding="utf-8"))
database.execute(INSERT, [500])
try:
    database.execute(INSERT, [-1])
except sqlite3.IntegrityError:
    sys.exit(0)
sys.exit("a negative deposit was accepted")
