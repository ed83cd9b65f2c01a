"""Bundled models: plain arrays and JSON, each with a model card."""
