"""Who may ask, and what the browser may do with the reply.

The token travels in a header and never in a cookie, which every port of localhost would receive.
Another site can neither know it nor have the browser add it, so no request can be forged.
"""

import re
import secrets

from flask import Flask, Response, abort, request

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")  # ssh may change the port.
_HEADERS = {
    # Aligned formulas need style attributes, which pages.formulas has filtered.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, token: str) -> None:
    """Put all but the empty page and its files behind `token`."""

    @app.before_request
    def check() -> None:
        if not _LOOPBACK.fullmatch(request.host):
            abort(403, "Open the page as localhost.")
        if request.endpoint in ("shell", "shared_style", "static"):
            return
        is_picture = request.endpoint == "api.picture"  # An <img> can send no header.
        given = request.args.get("token") if is_picture else request.headers.get("X-Token")
        if not secrets.compare_digest((given or "").encode(), token.encode()):
            abort(401, "Paste the address that `autograder mark` printed into this tab.")

    @app.after_request
    def restrict(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response
