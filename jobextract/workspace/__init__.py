"""Manages the workspace's files, lock, settings and raw data. `jobextract.Workspace` is built on these."""
