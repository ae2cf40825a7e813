"""What one submission may use. These are the defaults of `check`, `grade` and `[limits]` in `course.toml`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    total_seconds: float = 300
    memory_mb: int = 2048  # over all its processes
    processes: int = 128  # threads count too
    file_mb: int = 256
    disk_mb: int = 1024  # beyond the files that it was given
    output_kb: int = 1024  # for each cell, plots included; printed text gets a sixteenth
