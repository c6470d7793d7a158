"""From assignments to what is handed out: checked, then written byte for byte the same."""

import mlcourse  # noqa: F401  First, since it saves a second of importing jsonschema.
