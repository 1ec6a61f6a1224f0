"""Test Roll: works out whether a ball gets through a channel. Metres and seconds, unless stated.

A `lane` carries the ball: a wire rail's channel, or a ramp's chute. `path` is where the ball's
centre goes, and `contacts` where the lane touches it. `motion` finds its speed, tick by tick, and
`lift` how far it rises out of its seat. `ride` makes a verdict of those, over a `runway` for each
of its `legs`. `play` has what the room between two walls does to the ball, and `plates` a junction.

A direction in the cross-section is the complex number X + iZ. An angle about the ball counts
counter-clockwise from straight down. Forces, impulses and energies are for each kilogram.
"""
