"""Fitting and evaluating the match model."""
