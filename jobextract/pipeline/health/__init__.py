"""Judges whether a run can be trusted: keeps its record, looks for degraded sources, and sends a digest."""
