"""The PropertyGroups: all that a .blend stores."""
