"""The objects that hold a rail's meshes: making, filling, placing and releasing them."""
