"""The student's commands: check a notebook, hand it in, and update it to a corrected release."""
