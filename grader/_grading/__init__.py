"""A whole class: from `submitted/` to `results/`, `gradebook.db`, `autograded/` and `feedback/`."""
