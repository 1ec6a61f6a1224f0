"""The wires' centre lines: where they are sampled, and their repair at tight bends."""
