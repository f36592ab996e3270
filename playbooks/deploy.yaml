# Releases the application, one host at a time. A release that is not healthy is rolled back, and stops the run.
- name: Deploy the application
  hosts: "{{ target | default('apps') }}"
  become: true
  serial: 1
  roles:
    - role: docker
      tags: [docker]
    - role: compose-deploy
      tags: [app]
      vars:
        compose_pull: always
