# Salt's dry run is wrong about the states that only a real run has here.
/srv/empty: {virtualenv.managed: [system_site_packages: true, python: /usr/bin/python3]}
/srv/listed: {virtualenv.managed: [requirements: salt://requirements.txt]}
/srv/named: {virtualenv.managed: [pip_pkgs: [tiny], env_vars: {PIP_NO_INDEX: '1', PIP_FIND_LINKS: /srv/wheels}]}
{% if not opts.test %}
by-pip: {pip.installed: [name: tiny, bin_env: /srv/empty, no_index: true, find_links: /srv/wheels, no_deps: true, no_cache_dir: true]}
{% endif %}
/srv/patched: {file.patch: [source: salt://good.patch]}
/srv/unpatchable: {file.patch: [source: salt://bad.patch]}
/srv/tidy: {file.tidied: [age: 5, matches: ['.*\.log'], time_comparison: mtime, age_size_only: age]}
/srv/bare.git: git.present
/srv/work: {git.present: [bare: false]}
/srv/origin: {git.detached: [rev: v1, target: /srv/detached]}
keys:
  ssh_auth.manage:
    - user: root
    - config: .ssh/other_keys
    - ssh_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBB new]
