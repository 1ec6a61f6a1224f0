"""Tools that take splines and specs, and give changed ones."""
