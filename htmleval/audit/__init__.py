"""Proving a suite: `--all` and the audit."""
