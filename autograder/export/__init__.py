"""Final grades as a file that Canvas, Moodle or nbgrader takes."""
