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
