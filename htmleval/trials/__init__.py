"""Running an agent or a model on the prompts, and grading what it leaves."""
