"""Everything known about one graded class, in one SQLite file."""
