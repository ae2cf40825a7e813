"""Parts of a page that Streamlit can redraw alone, at a fraction of the cost of the whole script."""

import logging
from collections.abc import Callable

import streamlit as st

from grader._access import sessions
from grader._access.refusals import Refused
from quiz_app._show import notice
from quiz_app._visit import Visit


def guarded(visit: Visit, draw: Callable[[], None]) -> Refused | None:
    """Draws, or else says why not in the visitor's language."""
    try:
        draw()
    except Refused as refusal:
        notice(refusal.text(visit.lang), "warn")
        return refusal
    except Exception:
        logging.getLogger("gabarito").exception("A page failed")
        notice(visit.say("failed"), "bad")
    return None


def region(visit: Visit, draw: Callable[[], None], every: float | None = None) -> None:
    """Redrawn alone when one of its widgets is used, or `every` so many seconds. It then does what a full run would.

    After a restart its widgets are dead until the next full run. A browser asks for one on reconnecting, provided that
    some region on the page has `every`.

    A tap that leaves an input reaches the server together with the input's text, as one request to redraw the input's
    region. So each region watches what the buttons around it change: the language.
    """
    alone, drawn_in = False, st.session_state.get("language")

    @st.fragment(run_every=every)
    @visit.site.holding_course()
    def run() -> None:
        if alone:
            who = sessions.identify(visit.site, st.context.cookies)
            if who != visit.who or st.session_state.get("language") != drawn_in:
                st.rerun()
        if guarded(visit, draw) and alone:
            st.rerun()  # a refusal changes the whole page

    run()
    alone = True
