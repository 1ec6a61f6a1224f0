"""Visual Pinball X tables: what comes out of one, and the rails that go back in."""
