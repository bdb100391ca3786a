"""Errors, limits, progress and other small helpers. They import nothing else of jobextract."""
