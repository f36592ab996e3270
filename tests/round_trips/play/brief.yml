# Nothing reads the results of the `file` tasks, and yet the owner's name must be known.
- hosts: localhost
  gather_facts: false
  tasks:
    - tags: failure
      file: { path: /, state: file }

    - tags: forecast
      block:
        - { file: { path: brief.yml, mode: "0400" }, diff: false }
        - { stat: { path: brief.yml }, register: seen }
        - assert: { that: "seen.stat.mode == '0400' and seen.stat.pw_name is defined" }
