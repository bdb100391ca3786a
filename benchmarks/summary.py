"""The ratios that the project holds itself to, and how the cost of an ad grows with their number."""

from itertools import pairwise, product
from math import log10

from benchmarks.measure import Cost
from benchmarks.report import duration, figure, megabytes, row, table

PER_SOURCE = ("download", "extract", "normalise")
STAGES = (*PER_SOURCE, "merge")
GROWING = ("stages", "run", "parse", "tables", "upkeep", "library", "reference", "publish", "wdc")
STEADY = 10_000  # ads; fewer are mostly start-up, and fill no batch
FLAT = 1.5  # the growth of memory from one size to the next that still counts as none


def show(results):
    measured = [result for result in results if result.cost]
    by_size = series(measured)
    if rows := [*targets(measured), *growth_targets(by_size)]:
        table("Targets", ("Ratio", "Measured", "Target", "Met"))
        for name, ratio, bound, limit in rows:
            met = ratio >= limit if bound == "at least" else ratio <= limit
            row(name, figure(ratio), f"{bound} {limit:.3g}", "yes" if met else "**no**")
    sizes = sorted({ads for costs in by_size.values() for ads in costs})
    if len(sizes) > 1:
        table(
            "CPU time an ad, and peak memory", ("Part", "What", *(f"{ads:,} ads" for ads in sizes), "Ten times the ads")
        )
        for (part, what), costs in by_size.items():
            cells = {ads: f"{duration(cost.cpu / ads)}, {megabytes(cost.peak)}" for ads, cost in costs.items()}
            factors = ", then ".join(f"× {figure(factor)}" for _, _, factor in tenfold(costs))
            row(part, what, *(cells.get(ads, "") for ads in sizes), factors)


def series(results):
    """By step, its cost at each size. The stages' sum is added as a step."""
    steps = {}
    for result in results:
        if result.part in GROWING:
            steps.setdefault((result.part, result.what), {})[result.ads] = result.cost
    stages = [steps.get(("stages", stage), {}) for stage in STAGES]
    for ads in stages[0]:
        if all(ads in costs for costs in stages):
            cpu, wall, peak = zip(*(costs[ads] for costs in stages), strict=True)
            steps.setdefault(("stages", "all four"), {})[ads] = Cost(sum(cpu), sum(wall), max(peak))
    return steps


def tenfold(costs):
    """For each size and the next: the factor by which ten times the ads multiply the CPU time."""
    for few, many in pairwise(sorted(costs)):
        yield few, many, (costs[many].cpu / costs[few].cpu) ** (1 / log10(many / few))


def targets(results):
    found = {(result.part, result.ads, result.what): result for result in results}

    def against_baseline(part, what):
        result = found.get((part, None, what))
        return result and result.cost.cpu / result.baselines[0][1].cpu

    for what, name, least in (
        ("with markup, one worker", "Pages with markup: the usual stack over `parse`", 2.5),
        ("the stack's columns", "The same, for the stack's columns with `--markup-only`", 5),
        ("without markup, one worker", "Pages without markup: trafilatura over `parse`", 3),
    ):
        if ratio := against_baseline("pages", f"parse, {what}"):
            yield name, 1 / ratio, "at least", least
    if ratio := against_baseline("pages", "parse, one page"):
        yield "`parse` of one page over the usual stack", ratio, "at most", 1
    if ratio := against_baseline("quads", "N-Quads to JobPostings, a page"):
        yield "rdflib's CPU time over that of reading ads from N-Quads", 1 / ratio, "at least", 5
    for workers in "by default", "one worker", "two workers":
        if ratio := against_baseline("jobspy", f"run, {workers}"):
            yield f"`run` on the JobSpy tables, {workers}, over signing them", ratio, "at most", 1 / 3
    for (part, ads, what), one in found.items():
        two = found.get((part, ads, what.replace("one worker", "two workers")))
        if two and two is not one and (ads is None or ads >= STEADY):
            name = f"`{what.partition(',')[0]}` of {f'{ads:,} ads' if ads else part}"
            yield f"Wall time with one worker over two: {name}", one.cost.wall / two.cost.wall, "at least", 1.7


def growth_targets(by_size):
    for name, step in ("all stages", ("stages", "all four")), ("`parse`", ("parse", "parse, two workers")):
        for few, many, factor in tenfold(by_size.get(step, {})):
            yield f"CPU time for ten times the ads, {few:,} to {many:,}: {name}", factor, "at most", 12
    for part, stage in product(("stages", "wdc"), PER_SOURCE):
        costs = by_size.get((part, stage), {})
        for few, many in pairwise(sorted(ads for ads in costs if ads >= STEADY)):
            growth = costs[many].peak / costs[few].peak
            yield (
                f"Peak memory at {many:,} ads over {few:,}: `{stage}{' wdc' * (part == 'wdc')}`",
                growth,
                "at most",
                FLAT,
            )
