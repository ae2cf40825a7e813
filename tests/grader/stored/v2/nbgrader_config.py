c = get_config()  # noqa: F821

# nbgrader's own steps, and one that gives each student back their own variant.
c.Autograde.sanitize_preprocessors = [
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.DeduplicateIds",
    "nbgrader.preprocessors.OverwriteKernelspec",
    "nbgrader.preprocessors.OverwriteCells",
    "grader._release.stock.PersonalCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]

# In the formgrader, and nowhere else, shows each rubric and keeps students' scripts from running.
c.HTMLExporter.preprocessors = ["grader._release.formgrader.MarkersView"]
