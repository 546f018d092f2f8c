"""Thin adapters that put verdicts where users already look."""
