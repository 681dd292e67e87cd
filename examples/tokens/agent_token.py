import base64, hmac, json, os, time


def _base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def agent_token(user_id, roles=(), site="default"):
    secret = os.environ["AGENT_RUN_SECRET"].encode()
    now = int(time.time())
    claims = {"sub": str(user_id), "aud": "agent-run", "iss": site, "iat": now, "exp": now + 15 * 60, "roles": list(roles)}
    parts = ({"alg": "HS256", "typ": "JWT"}, claims)
    signed = ".".join(_base64url(json.dumps(part).encode()) for part in parts)
    return f"{signed}.{_base64url(hmac.digest(secret, signed.encode(), 'sha256'))}"
