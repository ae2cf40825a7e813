"""The student's guide, in the visitor's language."""

from pathlib import Path

import streamlit as st

from quiz_app._visit import Visit

GUIDES = Path(__file__).parents[1] / "guide"


def page(visit: Visit) -> None:
    st.markdown((GUIDES / f"{visit.lang}.md").read_text("utf-8"), anchors=False)
