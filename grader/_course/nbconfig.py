"""`nbgrader_config.py`, read as `nbgrader autograde` reads it but without the seconds that importing nbgrader takes."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path

from assignments.internal import InputError

# A setting may be written on a class or on its bases; the most specific comes first.
AUTOGRADE = ("Autograde", "AutogradeApp", "BaseConverter", "BaseNbConvertApp")
EXECUTE = ("Execute", "ExecutePreprocessor", "NotebookClient")
COURSE = ("CourseDirectory", "NbGrader", "NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp")
# It may also be nested under one of the object's owners, as in `c.Autograde.Execute.timeout`.
OWNERS = {*AUTOGRADE, "NbGraderApp", "NbGrader", "Exporter", "NotebookExporter", "AssignLatePenalties"}

STEPS = {
    "sanitize_preprocessors": [
        *("ClearOutput", "DeduplicateIds", "OverwriteKernelspec", "OverwriteCells", "CheckCellMetadata"),
    ],
    "autograde_preprocessors": [
        *("Execute", "IgnorePattern", "ClearMetadataPreprocessor", "LimitOutput", "SaveAutoGrades"),
        *("AssignLatePenalties", "CheckCellMetadata"),
    ],
}
MARKING_STEPS = ("OverwriteCells", "Execute", "SaveAutoGrades", "AssignLatePenalties")
COSMETIC_STEPS = ("ClearHiddenTests", "ClearMarkScheme")
UNDERSTOOD_EXECUTE = {
    *("timeout", "startup_timeout", "iopub_timeout", "raise_on_iopub_timeout", "shell_timeout_interval"),
    *("interrupt_on_timeout", "error_on_timeout", "allow_errors", "allow_error_names", "execute_retries"),
    *("record_timing", "shutdown_kernel", "store_widget_state", "ipython_hist_file", "display_data_priority"),
    *("coalesce_streams", "enabled", "kernel_name"),
}


@dataclass(frozen=True)
class Config:
    """`values` holds what applies to autograding, by (class, setting); `raw` is traitlets' own object."""

    values: Mapping[tuple[str, str], Any]
    raw: Any = None

    def get(self, classes: tuple[str, ...], name: str, default: Any = None) -> Any:
        value = next((self.values[owner, name] for owner in classes if (owner, name) in self.values), default)
        # `c.X.y.append(...)` records an edit to the default.
        return value.get_value(default) if hasattr(value, "get_value") else value


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Lets the course's own modules be imported, as nbgrader does, leaving no bytecode beside them."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = before


def read_config(folder: Path) -> Config:
    """Jupyter's configuration folders, then `folder`, then the course root if those put it elsewhere."""
    folders = [*map(Path, reversed(jupyter_config_path())), folder]
    config = _load(folders, folder)
    root = (folder / config.get(COURSE, "root", "")).resolve()
    return config if root == folder else _load([*folders, root], folder)


def _load(folders: list[Path], course: Path) -> Config:
    paths = [path for at in folders for kind in ("py", "json") if (path := at / f"nbgrader_config.{kind}").is_file()]
    if not paths:
        return Config({})
    from traitlets.config import loader

    merged = loader.Config()
    for path in paths:
        reader = loader.PyFileConfigLoader if path.suffix == ".py" else loader.JSONFileConfigLoader
        try:
            with importing_from(course):
                merged.merge(reader(path.name, str(path.parent)).load_config())
        except Exception as error:
            raise InputError(f"{path} fails with {type(error).__name__}: {error}. Correct that file.") from error
    return Config(dict(_settings(merged)), merged)


def _settings(config: Mapping[str, Any], section: str = "") -> Iterator[tuple[tuple[str, str], Any]]:
    """Outer settings first, so that nested ones override them."""
    inner = {name: value for name, value in config.items() if name[:1].isupper() and isinstance(value, Mapping)}
    yield from (((section, name), value) for name, value in config.items() if name not in inner)
    if not section or section in OWNERS:
        for name in sorted(inner, key=lambda name: name in OWNERS):
            yield from _settings(inner[name], name)


def refuse_unsupported_settings(config: Config) -> None:
    """Stops at any setting under which stock nbgrader could give other marks than we would."""
    found = [
        f"{owner}.{name}"
        for (owner, name), value in config.values.items()
        if (owner in EXECUTE and name not in UNDERSTOOD_EXECUTE and value)
        or (owner in EXECUTE and name == "kernel_name" and value not in ("", "python", "python3"))
        or (owner in AUTOGRADE and name in ("pre_convert_hook", "post_convert_hook", "exporter_class") and value)
        or (owner in (*MARKING_STEPS, *EXECUTE, "NbGraderPreprocessor") and name == "enabled" and not value)
        or (owner in COURSE and name == "notebook_id" and value != "*")
        or (owner in ("Exporter", "NotebookExporter") and name == "preprocessors" and value)
    ]
    for setting, stock in STEPS.items():
        steps = [_step(step) for step in config.get(AUTOGRADE, setting, list(stock))]
        known = (*stock, *COSMETIC_STEPS)
        found += [f"Autograde.{setting} with {s}" for s in steps if s not in known and not s.startswith("grader.")]
        found += [f"Autograde.{setting} without {s}" for s in MARKING_STEPS if s in stock and s not in steps]
    if found:
        raise InputError(
            f"nbgrader_config.py sets {'; '.join(found)}. That can change marks, and Gabarito does not support it. "
            "Remove it, or grade this course with `nbgrader autograde`."
        )


def _step(step: object) -> str:
    """The bare name of one of nbgrader's own preprocessors, and the dotted name of any other."""
    kind = step if isinstance(step, type) else type(step)
    name = step if isinstance(step, str) else f"{kind.__module__}.{kind.__name__}"
    return name.rpartition(".")[2] if name.startswith(("nbgrader.", "nbconvert.")) else name
