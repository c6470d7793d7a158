"""The download formats. Each takes the files that it recognises, and groups them by student."""
