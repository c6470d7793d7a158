"""The staff package: release, grade, mark and audit the course."""
