"""From assignments to what is handed out: checked, then written byte for byte the same."""
