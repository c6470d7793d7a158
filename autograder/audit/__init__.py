"""Proves that a lesson's tests are right, by grading answers whose worth is known."""
