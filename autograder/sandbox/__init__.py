"""The side that runs student code: warm, confined, and never holding a test or a solution."""
