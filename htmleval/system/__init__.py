"""Processes, the sandbox, files and keys."""
