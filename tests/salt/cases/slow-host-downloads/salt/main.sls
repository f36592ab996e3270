checked: {file.managed: [name: /srv/a/f, source: 'http://127.0.0.1:8000/f', source_hash: md5=b1946ac92492d2347c6235b4d2611184, makedirs: true, mode: 600]}
wrong: {file.managed: [name: /srv/wrong, source: 'http://127.0.0.1:8000/f', source_hash: md5=00000000000000000000000000000000]}
unchecked: {file.managed: [name: /srv/unchecked, source: 'http://127.0.0.1:8000/f']}
skipped: {file.managed: [name: /srv/skipped, source: 'http://127.0.0.1:8000/f', skip_verify: true]}
archive:
  archive.extracted:
    - name: /srv/app
    - source: http://127.0.0.1:8000/app.tar.gz
    - skip_verify: true
    - user: lab-user
    - options: --strip-components=1
    - enforce_toplevel: false
tiny: {pip.installed: [bin_env: /srv/env, no_index: true, find_links: /srv/www]}
other: {pip.removed: [bin_env: /srv/env]}
repo: {pkgrepo.absent: [name: 'deb file:/srv/repo ./']}
tzdata: pkg.removed
