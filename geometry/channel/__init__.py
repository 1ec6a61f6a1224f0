"""The collider: where the ball rests, the profile round it, and that profile's sweep."""
