"""The merge stage: from every version of every posting to one row a vacancy. docs/merging.md has the rules."""
