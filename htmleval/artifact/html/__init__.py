"""HTML: the tree that a browser builds, and the text and names that a reader gets from it."""
