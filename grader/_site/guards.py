"""What every route checks of a request, and says of its reply."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


async def same_origin_body(request: Request, max_bytes: int) -> bytes:
    """A request's body, if a page of this site sent it. Pages cannot forge either header, which stops CSRF."""
    if source := request.headers.get("sec-fetch-site"):
        ours = source == "same-origin"
    else:  # browsers send Sec-Fetch-Site only over HTTPS and to localhost
        ours = request.headers.get("origin") in [f"{s}://{request.headers.get('host')}" for s in ("http", "https")]
    if not ours:
        raise HTTPException(403, "This form was not sent from the course site.")
    return await limited_body(request, max_bytes)


async def limited_body(request: Request, max_bytes: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise HTTPException(413, "This form is too large.")
    return bytes(body)
