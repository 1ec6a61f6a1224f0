"""Street junctions: where roads meet on the level, their strips are clipped in plan."""
