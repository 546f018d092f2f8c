"""What rules call out to."""
