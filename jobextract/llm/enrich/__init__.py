"""A language model fills what sources and rules left empty, and must quote the ad for each claim.

`run.py` asks and saves the answers; `join.py` verifies them and fills the rows, offline, at every merge.
"""
