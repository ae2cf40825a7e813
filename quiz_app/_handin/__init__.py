"""Handing in on the site: the routes that `static/hand-in.js` calls, and what they draw."""
