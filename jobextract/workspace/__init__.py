"""The workspace on disk: its files, lock, settings and raw data. `jobextract.Workspace` is built on these."""
