"""nbgrader reads this when it is run in this folder."""

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "margins-and-kernels"

# Each answer cell has its own starter, above the solution.
c.ClearSolutions.code_stub = {"python": ""}
c.ClearSolutions.text_stub = ""

# The experiments run too, since markers need their figures.
c.Execute.timeout = 120

# A warning, or a deleted test cell, costs no points.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = r"(?s)."
c.OverwriteCells.add_missing_cells = True

# Hidden tests hold the reference solutions, so feedback must not show them.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
