"""Stylesheets and `style` attributes."""
