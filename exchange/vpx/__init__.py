"""Wire ramps from a Visual Pinball X table."""
