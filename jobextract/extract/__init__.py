"""Turns raw bytes into each source's own fields. This stage imports nothing from `normalise`."""
