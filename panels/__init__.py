"""The Wire Rail tab of the sidebar, and the menu entries."""
