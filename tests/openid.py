"""An OpenID Connect provider on this machine, which admits whoever presses its one button."""

import html
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwk, jwt


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, address = self.server.url, urlsplit(self.path)
        if address.path == "/authorize":
            self.server.asked = asked = dict(parse_qsl(address.query))
            back = f"{asked['redirect_uri']}?{urlencode({'code': 'granted', 'state': asked['state']})}"
            self._send(f'<a href="{html.escape(back)}">Authorize</a>', "text/html")
        elif address.path == "/keys":
            self._send(json.dumps({"keys": [self.server.key.as_dict(private=False)]}))
        else:
            endpoints = {"authorization_endpoint": f"{url}/authorize", "token_endpoint": f"{url}/token"}
            self._send(json.dumps({"issuer": url, "jwks_uri": f"{url}/keys", **endpoints}))

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        asked, now = self.server.asked, int(time.time())
        claims = {"iss": self.server.url, "sub": "analyst", "aud": asked["client_id"], "nonce": asked["nonce"]}
        token = jwt.encode({"alg": "RS256", "kid": "only"}, {**claims, "iat": now, "exp": now + 600}, self.server.key)
        self._send(json.dumps({"access_token": "granted", "token_type": "Bearer", "id_token": token}))

    def _send(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


@contextmanager
def provider():
    """Its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url, server.key = (
            f"http://127.0.0.1:{server.server_port}",
            jwk.RSAKey.generate_key(2048, {"kid": "only"}),
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.url
        server.shutdown()
