"""Files that a release copies as they are."""
