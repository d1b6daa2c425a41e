"""Plumbing that the course does not teach: files, progress bars, argument checks and tables."""
