"""Alter the library's formulas, one constant or sign at a time, and require a test to fail."""
