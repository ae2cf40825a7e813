"""The Streamlit pages that `gabarito quiz` serves. Every module here is private."""
