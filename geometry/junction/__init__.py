"""Junctions: a branch that splits from a trunk, or merges into it.

    trunk ═══════════════════════════════════
             toe      plate       nose ╲ lead
    branch                              ╲═════

The two ball paths are one at the toe, and are a channel's width apart at the nose. `junction` pairs
them up row by row from each rail's `toe`, and `keeping` saves that while neither changes there.
From those rows, `opening` makes the collider, `metal` the plate and its kerbs, `way` the cuts in
the wires, and `diverter` the blade. A rail's inner side is the one that faces the other rail.
"""
