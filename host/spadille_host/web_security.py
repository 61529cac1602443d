"""Request checks and response headers for the Flask apps that are served on the loopback interface.

Any website that is open in the user's browser can send requests to a loopback port. The Host check
stops DNS rebinding, and the Origin check stops cross-site request forgery.
"""

from http import HTTPStatus

from flask import Flask, Response, abort, request

LOOPBACK_ADDRESS = "127.0.0.1"

_TRUSTED_HOSTS = (LOOPBACK_ADDRESS, "localhost")
_READ_ONLY_METHODS = ("GET", "HEAD")
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "connect-src 'self'",
    "style-src 'self' 'unsafe-inline'",  # Reports embed their CSS, so that they work as files too.
    "img-src 'self' data:",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_SECURITY_POLICY),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def restrict_to_same_origin(app: Flask) -> None:
    """Make `app` reject a foreign Host (400) or Origin (403), and send the security headers."""
    app.config["TRUSTED_HOSTS"] = list(_TRUSTED_HOSTS)
    app.before_request(_reject_cross_origin_request)
    app.after_request(_add_security_headers)


def _reject_cross_origin_request() -> None:
    # Browsers omit the Origin header only from read-only requests, such as following a link.
    if not request.origin and request.method in _READ_ONLY_METHODS:
        return
    if request.origin != f"http://{request.host}":
        abort(HTTPStatus.FORBIDDEN)


def _add_security_headers(response: Response) -> Response:
    response.headers.update(_SECURITY_HEADERS)
    return response
