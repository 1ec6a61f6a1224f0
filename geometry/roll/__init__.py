"""Test Roll: follows a ball along the channel by energy, and checks that the wires hold it."""
