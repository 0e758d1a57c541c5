"""Runs the tests that staff wrote for pytest or unittest."""
