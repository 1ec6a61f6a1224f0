"""The stage after the build: what is in the ball's way, and what the metal runs through."""
