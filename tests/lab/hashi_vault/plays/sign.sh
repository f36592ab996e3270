#!/bin/sh
# CLAIMS: prints a JSON Web Token, signed with the key in signer.key.
encode() { openssl base64 -A | tr '+/' '-_' | tr -d =; }
signed=$(printf '{"alg":"RS256","typ":"JWT"}' | encode).$(printf %s "$1" | encode)
echo "$signed.$(printf %s "$signed" | openssl dgst -sha256 -sign signer.key | encode)"
