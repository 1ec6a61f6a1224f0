"""Wire Rail: live wire rails, ball channel colliders and track along any curve."""
