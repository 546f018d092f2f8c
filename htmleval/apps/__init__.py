"""Candidates that a browser cannot open as they are: React components, and projects that are built or started."""
