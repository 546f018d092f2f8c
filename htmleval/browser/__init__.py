"""Grading in Chromium. Nothing here is imported unless a browser rule runs."""
