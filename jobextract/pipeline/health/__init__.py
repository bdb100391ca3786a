"""Whether a run can be trusted: its record, the signs of a degraded source, and the digest that tells of them."""
