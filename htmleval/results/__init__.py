"""The results folder, and the figures that are read from it."""
