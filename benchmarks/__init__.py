"""`make bench`: speed as ratios from one run. See docs/benchmark.md."""
