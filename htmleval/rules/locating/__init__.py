"""Locators: one way to say which elements are meant, for static rules, rendered rules and steps."""
