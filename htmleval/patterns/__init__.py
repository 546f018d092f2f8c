"""JavaScript regular expressions."""
