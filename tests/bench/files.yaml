image: reference
cases:
  file-loop:
    size: 30
    reset: rm -rf /srv/work
    tasks: |
      - file: {path: "/srv/work/folder{{ item }}", state: directory, mode: "0750", owner: daemon}
        loop: "{{ range(size) | list }}"

  file-recurse:
    size: 1000
    reset: |
      rm -rf /srv/work
      for folder in $(seq $((SIZE / 100))); do
        mkdir -p /srv/work/$folder
        (cd /srv/work/$folder && touch $(seq 100))
      done
    tasks: |
      - file: {path: /srv/work, state: directory, recurse: true, owner: daemon, mode: "u=rwX,g=rX,o="}
