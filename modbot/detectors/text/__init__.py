"""The one text layer: what a reader sees, where links lead, and which texts are the same."""
