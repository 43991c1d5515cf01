#!/usr/bin/env python3
"""Serves the skill in manifest.yaml. Start it with: python3 server.py [PORT]"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAX_REQUEST_BYTES = 4 << 20


def run(params):
    """Return the result, or raise ValueError for bad params."""
    if not isinstance(params.get("text"), str):
        raise ValueError("text is required, and must be a string")
    return {"words": len(params["text"].split())}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        try:
            reply = {"status": "ok", "result": run(self.read_params())}
        except ValueError as error:
            reply = {"status": "error", "code": "INVALID_PARAM", "message": str(error)}
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def read_params(self):
        length = int(self.headers.get("Content-Length", 0))
        if not 0 < length <= MAX_REQUEST_BYTES:
            raise ValueError("send a JSON body of at most 4 MiB")
        request = json.loads(self.rfile.read(length))
        params = request.get("params", {}) if isinstance(request, dict) else None
        if not isinstance(params, dict):
            raise ValueError('send {"params": {...}}')
        return params


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8765
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    print(f"Serving at http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
