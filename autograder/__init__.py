"""The staff package: release, grade, mark and audit the course."""

import mlcourse  # noqa: F401  (First, since it keeps a slow optional import out of jsonschema.)
