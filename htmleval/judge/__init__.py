"""Ratings by a model or by people."""
