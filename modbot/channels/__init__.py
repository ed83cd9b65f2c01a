"""Rendering reports and delivering them."""
