"""Proving a suite."""
