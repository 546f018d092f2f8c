"""Batches and trials, their results folder and their statistics."""
