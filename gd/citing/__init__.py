"""Records that can be cited and replayed."""
