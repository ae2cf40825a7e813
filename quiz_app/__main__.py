"""The server process that `gabarito quiz` starts: `python -m quiz_app COURSE HOST PORT`."""

import os
import signal
import sys
import threading
from pathlib import Path

from assignments.internal import InputError
from grader._access.site import Site
from quiz_app._server import build_app, settings
from quiz_app._tuning import tune


def _stop_with_parent() -> None:
    """The parent holds the other end of standard input, so this works even if it is killed."""
    while os.read(0, 1024):
        pass
    signal.raise_signal(signal.SIGTERM)


def main() -> None:
    root, host, port = sys.argv[1:]
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        site = Site(Path(root))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    app = build_app(site)
    tune()
    with site:
        app.run(config=settings(host, int(port)))


if __name__ == "__main__":
    main()
