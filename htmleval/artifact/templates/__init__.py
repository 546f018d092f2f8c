"""Templates and components, read as the markup that they make."""
