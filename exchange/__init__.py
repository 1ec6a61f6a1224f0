"""Rails out to game engines, and in from Visual Pinball tables."""
