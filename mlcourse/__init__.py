"""The helper that students get: data sets, plots, checks and the hand-in. It holds no answer."""
