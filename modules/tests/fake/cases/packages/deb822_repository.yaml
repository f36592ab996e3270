files:
  /etc/apt/sources.list.d: {kind: Directory}
tasks:
  - deb822_repository: {name: web, uris: "http://a.test/debian", suites: stable, components: main, signed_by: /etc/web.asc}
  - again
  - deb822_repository: {name: web, uris: "http://a.test/debian", suites: stable, enabled: false}
  - deb822_repository: {name: web, types: nonsense}
  - deb822_repository: {name: web, state: absent}
