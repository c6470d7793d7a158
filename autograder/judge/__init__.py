"""The side that holds the tests and the reference, and decides every score."""
