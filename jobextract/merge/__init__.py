"""Merges every version of every posting into one row a vacancy. docs/merging.md has the rules."""
