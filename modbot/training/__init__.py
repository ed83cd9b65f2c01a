"""Fitting and evaluating models; the only user of scikit-learn."""
