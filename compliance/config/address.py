from urllib.parse import urlsplit

USUAL_PORTS = {"http": ":80", "https": ":443"}


def origin_of(url: str) -> str:
    """As a browser writes it, since forms and sockets are accepted only from that exact origin."""
    parts = urlsplit(url.strip().lower())
    if parts.scheme not in USUAL_PORTS or not parts.hostname or parts.path.strip("/"):
        # Django would put off an ImproperlyConfigured, and show it under a traceback.
        raise SystemExit(f"COUNTERSIGN_URL must be like https://pay.example.com, with no path, and it is “{url}”.")
    return f"{parts.scheme}://{parts.netloc.removesuffix(USUAL_PORTS[parts.scheme])}"
