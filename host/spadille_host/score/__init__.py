"""Scoring of hands that are given as command-line arguments or as lines of JSON."""
