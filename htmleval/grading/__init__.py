"""Grading an artifact against an eval, and scoring the result."""
