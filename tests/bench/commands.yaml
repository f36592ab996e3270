image: reference
cases:
  command:
    size: 10
    tasks: |
      - command: "echo {{ item }}"
        loop: "{{ range(size) | list }}"
        register: said

  shell-creates:
    size: 10
    reset: rm -rf /srv/work; mkdir /srv/work
    tasks: |
      - shell: {cmd: "echo done >/srv/work/{{ item }}", creates: "/srv/work/{{ item }}"}
        loop: "{{ range(size) | list }}"

  become:
    size: 10
    tasks: |
      - command: id
        become: true
        become_user: "{{ ['lab-user', 'lab-admin'][item % 2] }}"
        loop: "{{ range(size) | list }}"

  raw:
    size: 10
    tasks: |
      - raw: "echo {{ item }}"
        loop: "{{ range(size) | list }}"

  script:
    size: 10
    prepare: printf '#!/bin/sh\necho "$1"\n' >say.sh
    tasks: |
      - script: "say.sh {{ item }}"
        loop: "{{ range(size) | list }}"

  ping:
    size: 10
    tasks: |
      - ping:
        loop: "{{ range(size) | list }}"

  megabytes-of-output:
    size: 5
    tasks: |
      - shell: "yes 'a line of a log, as long as such lines often are' | head -c {{ size }}000000"
        register: said
      - assert: {that: said.stdout_lines | length > 1000, quiet: true}

  async_status:
    size: 2
    tasks: |
      - command: "true"
        async: 60
        poll: 0
        loop: "{{ range(size) | list }}"
        register: jobs
      - async_status: {jid: "{{ item.ansible_job_id }}"}
        loop: "{{ jobs.results }}"
        register: job
        until: job is finished
        retries: 50
        delay: 1

  setup:
    size: 1
    tasks: |
      - setup:
        loop: "{{ range(size) | list }}"

  gather_facts:
    size: 1
    tasks: |
      - gather_facts: {gather_subset: [min, network]}
        loop: "{{ range(size) | list }}"
