"""Measures and lays out text, and turns lists of text boxes into pixels."""
