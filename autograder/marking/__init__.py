"""The local web page on which staff mark written answers, one question at a time."""
