"""The `steps` rule: its language, and taking the steps in a browser."""
