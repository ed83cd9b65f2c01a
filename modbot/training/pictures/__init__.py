"""Fitting the picture model."""
