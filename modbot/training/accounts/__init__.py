"""Fitting, evaluating and auditing account models."""
