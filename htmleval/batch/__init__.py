"""Grading saved outputs, on one machine or a cluster."""
