files:
  /etc/yum.repos.d/pair.repo: "[one]\nname = One\n\n[two]\nname = Two\n\n"
tasks:
  - yum_repository: {name: web, description: Web, baseurl: "http://a.test/el9", gpgcheck: true}
  - again
  - yum_repository: {name: one, file: pair, state: absent}
  - yum_repository: {name: web, state: absent}
  - yum_repository: {name: web, description: Web}
