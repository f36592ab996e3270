# Traefik runs in a container on the host's own network, with no access to Docker's socket.
traefik_image: traefik:v3.6
traefik_folder: /opt/traefik

# What to serve. Each route has a `name`, a `host` and the `servers` behind it, and may have its own Traefik `rule`
# in place of the host, and `insecure: true` for servers whose certificates cannot be checked.
#   - {name: app, host: app.example, servers: ["http://127.0.0.1:8080"]}
traefik_routes: []

traefik_http_port: 80
traefik_https_port: 443

# Traefik's API and health check, on the loopback address only.
traefik_api_port: 8082

# With an address here, routes are served over HTTPS with certificates from Let's Encrypt, and HTTP redirects there.
traefik_acme_email: ""

# Whether to serve over HTTPS. Without the address above, the certificate is Traefik's own self-signed one.
traefik_https: "{{ traefik_acme_email | length > 0 }}"

traefik_log_level: INFO

# More of Traefik's static and dynamic configuration, merged over what the templates make.
traefik_extra_static: {}
traefik_extra_dynamic: {}
