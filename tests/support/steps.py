from jobextract.normalise.columns import STEPS


def fill_from(*modules):
    """Return a function that runs the steps of some modules of `normalise.columns` on a row, and returns the row."""

    def fill(row, posting):
        for step in STEPS:
            if step.fill.__module__.rpartition(".")[2] in modules:
                step.fill(row, posting)
        return row

    return fill


def cases(block):
    """Split a block of examples at its lines, and at " | "."""
    return [case for line in block.strip().splitlines() for case in line.split(" | ")]
