"""Flat track: strips swept along a route, and a catalogue of one-cell pieces."""
