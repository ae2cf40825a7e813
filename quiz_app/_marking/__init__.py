"""The pages for marking, requests and reviews. The server draws them as HTML, and `static/marking/` shows that."""
