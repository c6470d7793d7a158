"""From an Otter master to an `Assignment`: plain data that every later stage reads."""
