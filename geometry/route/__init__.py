"""From the artist's spline to a frame at every distance, and paths that run beside it."""
