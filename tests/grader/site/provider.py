"""A mock OpenID Connect provider on loopback, which checks PKCE and the client's secret as a real one does."""

import base64
import contextlib
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT, SECRET = "gabarito", "client-secret"
KEY, OTHER_KEY = (ECKey.generate_key("P-256", {"kid": "one"}) for _ in range(2))


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.userinfo, self.key, self.pending = {}, {}, KEY, None

    def authorize(self, location):
        """Where the provider sends a browser that arrived at `location`."""
        assert location.startswith(f"{self.issuer}/authorize?")
        self.pending = dict(parse_qsl(urlsplit(location).query))
        return f"{self.pending['redirect_uri']}?{urlencode({'code': 'once', 'state': self.pending['state']})}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "me"}
        metadata = {name: f"{issuer}/{path}" for name, path in (endpoints | {"jwks_uri": "keys"}).items()}
        metadata |= {"issuer": issuer, "id_token_signing_alg_values_supported": ["ES256"]}
        pages = {"/.well-known/openid-configuration": metadata, "/keys": {"keys": [KEY.as_dict(private=False)]}}
        self.reply(200, (pages | {"/me": {"sub": "1", **self.server.userinfo}})[self.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, self.server.pending = self.server.pending, None
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        known = self.headers["Authorization"] == f"Basic {base64.b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if not (asked and known and asked["code_challenge"] == challenge.decode()):
            return self.reply(400, {"error": "invalid_grant"})
        now = int(time.time())
        claims = {"iss": self.server.issuer, "aud": CLIENT, "sub": "1", "iat": now, "exp": now + 600}
        claims |= {"nonce": asked["nonce"], **self.server.claims}
        token = {"access_token": "access", "token_type": "Bearer"}
        if self.server.key:
            token["id_token"] = jwt.encode({"alg": "ES256", "kid": "one"}, claims, self.server.key)
        self.reply(200, token)

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def running():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield provider
        finally:
            provider.shutdown()
