"""Questions to the operator, each with a typed answer."""
