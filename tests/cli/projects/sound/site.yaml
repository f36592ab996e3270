- hosts: all
  serial: [1, 50%]
  vars_files: [secret.yml]
  roles: [web]
  tasks:
    - copy: {src: /on/the/host, dest: /a, remote_src: true}
      notify: ["web : Restart web", web changed, Reload nginx]
    - copy: {src: "{{ a | default(omit) }}", content: a, dest: /a}
    - file: {state: "{{ state }}"}
      module_defaults: {file: {path: /a}}
    - file: "{{ arguments }}"
    - debug: {msg: "{{ lookup('pipe', 'echo looked up >&2') }}"}
    - include_tasks: again.yml
