"""A reveal.js deck for each chapter."""
