"""Every tolerance that two stages share. Lengths are in rail units, where the ball is 50."""

TINY = 1e-30
"""Added to a length before dividing by it, so that a zero vector stays zero."""

SAME_STATION = 2e-6
"""Stations closer than this along the route are one: they differ only by rounding."""

SAME_PLACE = 0.01
"""Distances that the artist has set, such as two layouts', are one if closer than this."""

WELD = 0.02
"""Collider vertices closer than this are one."""
