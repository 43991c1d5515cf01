"""Checks the hub's signature on a request, as Standard Webhooks defines it."""

import base64
import hmac
import time
from collections.abc import Mapping

TOLERANCE = 5 * 60


class Verifier:
    def __init__(self, secret: str) -> None:
        try:
            self._key = base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)
        except ValueError:
            self._key = b""
        # An empty secret, as from an unset variable, would let anyone sign.
        if not self._key:
            raise ValueError("signing_secret must be the namespace's, which starts with whsec_")

    def accepts(self, headers: Mapping[str, str], body: bytes) -> bool:
        sent = headers.get("webhook-timestamp", "")
        if not sent.isdecimal() or abs(time.time() - float(sent)) > TOLERANCE:
            return False
        signed = f"{headers.get('webhook-id', '')}.{sent}.".encode() + body
        expected = b"v1," + base64.b64encode(hmac.digest(self._key, signed, "sha256"))
        offered = headers.get("webhook-signature", "").encode().split()
        return any(hmac.compare_digest(expected, signature) for signature in offered)
