"""The extract stage: from raw bytes to each source's own fields. It imports nothing from `normalise`."""
