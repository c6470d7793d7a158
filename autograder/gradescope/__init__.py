"""What runs inside Gradescope's container: one submission in, `results.json` out."""

ASSIGNMENT = "assignment.msgpack"  # Its name in the zip.
