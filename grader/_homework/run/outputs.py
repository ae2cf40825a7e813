"""A student's folders under `autograded/` and `feedback/`."""

import shutil
import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader._course.contents import Files
from grader._course.files import write_whole
from grader._course.paths import Paths
from grader._judge.job import Job


def write_autograded(paths: Paths, job: Job, notebooks: Files, stamps: Files) -> None:
    """Notebooks come last: once they are all there, so is the rest."""
    folder = paths.folder("autograded", job.student, job.assignment)
    _remove(folder)
    if not notebooks:
        return
    ours = {**job.support, **stamps}
    taken = {*ours, *notebooks}
    parents = {str(parent) for name in taken for parent in PurePosixPath(name).parents}
    write_files(paths, folder, ours)
    for name, content in job.files.items():
        in_the_way = name in taken or name in parents or not taken.isdisjoint(map(str, PurePosixPath(name).parents))
        if not in_the_way and not name.endswith(".ipynb"):
            # Only a copy for the marker to look at: a name that this file system refuses must not stop the class.
            with suppress(OSError):
                write_files(paths, folder, {name: content})
    write_files(paths, folder, notebooks)


def write_feedback(paths: Paths, student: str, assignment: str, pages: Files, stamps: Files) -> None:
    """With no pages, it removes the pages of the earlier mark."""
    folder = paths.folder("feedback", student, assignment)
    if pages:
        write_files(paths, folder, {**stamps, **pages})
    else:
        _remove(folder)


def write_files(paths: Paths, folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_whole(folder / name, content)
        if paths.file_mode is not None:
            (folder / name).chmod(paths.file_mode)
        if paths.group_shared:
            _share((folder / name).parent, paths.root)


def _share(folder: Path, root: Path) -> None:
    for path in (folder, *folder.parents):
        if root in path.parents and (mode := stat.S_IMODE(path.stat().st_mode)) & 0o2770 != 0o2770:
            with suppress(PermissionError):  # another instructor's folder
                path.chmod(mode | 0o2770)


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
