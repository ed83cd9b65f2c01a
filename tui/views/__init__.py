"""What the desk returns, laid out as lines of a given width."""
