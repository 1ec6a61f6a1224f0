"""Ramps: a floor between two walls, swept and creased as the ball channel is."""
