"""Test Roll: works out whether a ball gets through a channel. Metres and seconds, unless stated.

`path` is where the ball's centre goes, and `contacts` where wires touch it. `motion` finds its
speed, tick by tick, and `lift` how far it rises out of its seat. `ride` makes a verdict of those,
over a `runway` for each of its `legs`. `plates` has what a junction does to the ball.

A direction in the cross-section is the complex number X + iZ. An angle about the ball counts
counter-clockwise from straight down. Forces, impulses and energies are for each kilogram.
"""
