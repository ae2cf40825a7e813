"""The one error that a user can fix."""

from pydantic import ValidationError


class InputError(ValueError):
    """Bad usage or input. The message names the cause and what to do next; commands exit 2 with it."""


def invalid(source: object, error: ValidationError) -> InputError:
    """Pydantic's complaints about a file, as one line for each place in it."""
    lines = [
        f"{source}: {'.'.join(map(str, problem['loc'])) or 'top level'}: "
        + ("unknown name; check its spelling" if problem["type"] == "extra_forbidden" else problem["msg"])
        for problem in error.errors()[:10]
    ]
    return InputError("\n".join(lines).replace("Value error, ", ""))
