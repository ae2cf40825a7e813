"""One run of `gabarito grade`: which hand-ins to mark, the workers that mark them, and what is written."""
