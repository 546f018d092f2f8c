"""Help for the people who write suites and rate work."""
