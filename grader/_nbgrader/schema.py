"""The columns of nbgrader's gradebook that we use. Importing its own models takes seconds, and we create no table."""

from sqlalchemy import Boolean, DateTime, Float, Interval, column, table

assignment = table("assignment", column("id"), column("name"), column("duedate", DateTime))
notebook = table("notebook", column("id"), column("name"), column("assignment_id"), column("kernelspec"))
base_cell = table("base_cell", column("id"), column("name"), column("notebook_id"), column("type"))
grade_cell = table("grade_cells", column("id"), column("max_score", Float))
task_cell = table("task_cells", column("id"), column("max_score", Float))
source_cell = table(
    "source_cell",
    *map(column, ("name", "notebook_id", "cell_type", "source", "checksum")),
    column("locked", Boolean),
)
student = table("student", *map(column, ("id", "first_name", "last_name", "email")))
submission = table(
    "submitted_assignment",
    *map(column, ("id", "assignment_id", "student_id")),
    column("timestamp", DateTime),
    column("extension", Interval),
)
submitted_notebook = table(
    "submitted_notebook",
    *map(column, ("id", "assignment_id", "notebook_id")),
    column("flagged", Boolean),
    column("late_submission_penalty", Float),
)
grade = table(
    "grade",
    *map(column, ("id", "notebook_id", "cell_id")),
    *(column(name, Float) for name in ("auto_score", "manual_score", "extra_credit")),
    column("needs_manual_grade", Boolean),
)
comment = table("comment", *map(column, ("id", "notebook_id", "cell_id", "auto_comment", "manual_comment")))
