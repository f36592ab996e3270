- hosts: localhost
  gather_facts: false
  tasks:
    - tags: loop
      block:
        - { file: { path: "absent{{ item }}", state: absent }, loop: "{{ range(20) | list }}" }
        - debug:
        - stat: { path: absent }

    - tags: wait
      file: { path: "absent{{ item }}", state: absent }
      loop: [1, 2]
      loop_control: { pause: 0.01 }

    - tags: retry
      block:
        - stat: { path: absent }
        - { stat: { path: absent }, register: seen, until: seen.stat.exists, retries: 2, delay: 0, ignore_errors: true }

    - tags: unreached
      block:
        - slurp: { src: absent }
        - stat: { path: "{{ lookup('pipe', 'touch looked-up') }}" }
        - { stat: { path: absent }, when: playbook_dir }

    - tags: second-read
      find: { paths: tree, get_checksum: true, recurse: true }
      loop: "{{ range(20) | list }}"

    - tags: include
      include_tasks: included.yml
      loop: "{{ range(20) | list }}"

    - tags: write
      copy: { dest: "{{ lookup('env', 'HOME') }}/made{{ item }}", content: "{{ 1000000 | random }}" }
      loop: "{{ range(10) | list }}"

    - tags: fetched
      block:
        - copy: { dest: source, content: "{{ 1000000 | random }}" }
        - { stat: { path: fetched }, register: before }
        - fetch: { src: source, dest: fetched, flat: true }
        - { stat: { path: fetched }, register: after }
        - assert: { that: before.stat.checksum | default('') != after.stat.checksum }
