"""A stand-in OpenID Connect provider, which signs in whoever `account` describes."""

import time
from urllib.parse import urlencode

from joserfc import jwt
from joserfc.jwk import RSAKey


class StandInProvider:
    def __init__(self):
        self.account = {}
        self.key = self.signing_key = RSAKey.generate_key(parameters={"kid": "demo"})

    def __call__(self, request):
        own = f"http://{request.headers['Host']}"
        if request.path == "/authorize":
            self.nonce = request.query["nonce"]
            query = urlencode({"code": "demo-code", "state": request.query["state"]})
            return 302, b"", {"Location": f"{request.query['redirect_uri']}?{query}"}
        if request.path == "/token":
            now = int(time.time())
            claims = {"iss": own, "aud": "demo-app", "iat": now, "exp": now + 600}
            claims |= self.account | {"nonce": self.nonce}
            signed = jwt.encode({"alg": "RS256", "kid": "demo"}, claims, self.signing_key)
            return 200, {"access_token": "demo", "token_type": "Bearer", "id_token": signed}
        if request.path == "/keys":
            return 200, {"keys": [self.key.as_dict(private=False)]}
        return 200, {
            "issuer": own,
            "authorization_endpoint": f"{own}/authorize",
            "token_endpoint": f"{own}/token",
            "jwks_uri": f"{own}/keys",
            "id_token_signing_alg_values_supported": ["RS256"],
        }
