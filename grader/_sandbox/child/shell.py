"""IPython as a Jupyter kernel presents it, without the kernel's sockets, threads and history."""

# mypy: allow-untyped-calls

import ast
import asyncio
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from types import CodeType
from typing import Any, TypeVar

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .outputs import Outputs
from .rewriting import is_plain_python, report_in_handlers

T = TypeVar("T")
_OWN_FOLDER = __file__.removesuffix("shell.py")
_FIRST_FLAGS = CachingCompiler().flags  # `from __future__` changes them
outputs = Outputs()


class Results(DisplayHook):
    def quiet(self) -> bool:
        # IPython looks for the semicolon in its history, where the cell before a hidden test is the student's.
        assert isinstance(self.shell, Shell)
        source = self.shell.source
        return ";" in source and bool(self.semicolon_at_end_of_expression(self.shell.transform_cell(source)))

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        outputs.show("execute_result", format_dict)

    def write_output_prompt(self) -> None:
        pass

    def log_output(self, format_dict: Any) -> None:
        pass


class Displays(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **options: Any) -> None:
        if not options.get("update"):
            outputs.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        outputs.drain()
        if wait:
            outputs.clear_on_next = True
        else:
            outputs.reset()


class Compiler(CachingCompiler):
    ready: list[CodeType] | None = None  # the statements of the cell about to run, if the grader compiled them

    def ast_parse(self, *arguments: Any, **options: Any) -> Any:
        return super().ast_parse(*arguments, **options) if self.ready is None else ast.Module([], [])


class Shell(InteractiveShell):
    compile: Compiler
    source = ""  # of the cell being run
    error: BaseException | None = None
    runner: asyncio.Runner | None = None

    def start_event_loop(self) -> None:
        """From now on cells run inside one event loop, as they do in Jupyter."""
        if self.runner is None:
            self.runner = asyncio.Runner()
            self.loop_runner = self.runner.run

    def call(self, function: Callable[[], T]) -> T:
        """Calls it as a cell would: inside the event loop, if there is one."""

        async def inside() -> T:
            return function()

        return self.runner.run(inside()) if self.runner else function()

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        # IPython's own tracebacks cost more than a whole notebook does to run.
        self.error = (exc_tuple or sys.exc_info())[1] or self.error

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    # These two replace private methods of IPython, only to save time and memory. A test checks that they still exist.
    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # it would keep all that is printed, without limit

    def compiles_as_usual(self) -> bool:
        """False once the notebook has changed how its cells are read, compiled or shown."""
        changed = self.input_transformers_post or self.compile.flags != _FIRST_FLAGS
        return not changed and self.ast_node_interactivity == "last_expr"

    def transform_cell(self, raw_cell: str) -> str:
        if self.compile.ready is not None or (not self.input_transformers_post and is_plain_python(raw_cell)):
            return raw_cell.rstrip("\n") + "\n"
        return str(super().transform_cell(raw_cell))

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *arguments: Any, **options: Any) -> Any:
        """True if the cell raised."""
        statements, self.compile.ready = self.compile.ready, None
        if statements is None:
            return await super().run_ast_nodes(nodelist, cell_name, *arguments, **options)
        for code in statements:
            if await self.run_code(_named(code, cell_name), options.get("result")):
                return True
        return False

    def transform_ast(self, node: Any) -> Any:
        if "except" in self.source:
            report_in_handlers(node)
        return super().transform_ast(node)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        # A magic such as `%%capture` runs a cell from inside the loop.
        return self.runner is not None and not self.runner.get_loop().is_running()

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def system(self, cmd: str) -> None:
        # IPython's own needs a terminal.
        self.user_ns["_exit_code"] = subprocess.run(self.var_expand(cmd, depth=1), shell=True, check=False).returncode

    def ask_exit(self) -> None:
        raise SystemExit

    def init_virtualenv(self) -> None:
        pass


def _named(code: CodeType, file: str) -> CodeType:
    constants = [_named(each, file) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.replace(co_filename=file, co_consts=tuple(constants))


def new_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    shell: Shell = Shell.instance(
        config=config,
        compiler_class=Compiler,
        displayhook_class=Results,
        display_pub_class=Displays,
        separate_out2="",
        colors="nocolor",
    )
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(_install_nothing, "line", name)
    for name in ("autosave", "clear", "connect_info", "less", "man", "more", "qtconsole"):  # for Jupyter's window
        shell.register_magic_function(lambda line: None, "line", name)
    shell.run_line_magic("load_ext", "storemagic")
    return shell


def _install_nothing(line: str) -> None:
    print("Nothing is installed while a notebook is checked or graded.")


def describe(error: BaseException) -> dict[str, Any]:
    """The error as a notebook holds it, with the student's frames and not IPython's."""
    report = traceback.TracebackException.from_exception(error, limit=-30)
    frames = [f for f in report.stack if "IPython" not in f.filename and not f.filename.startswith(_OWN_FOLDER)]
    report.stack = traceback.StackSummary.from_list(frames)
    text = "".join(report.format()).rstrip()
    if len(text) > 6_000:
        text = f"{text[:3_000]}\n...\n{text[-3_000:]}"
    return {"ename": type(error).__name__[:200], "evalue": str(report)[:4_000], "traceback": [text]}
