# Every way to pull an image although the host has it. `image` names it.
- hosts: all
  gather_facts: false
  vars:
    services:
      always: {web: {image: "{{ image }}", stop_grace_period: 0s}}
      policy: {web: {image: "{{ image }}", stop_grace_period: 0s, pull_policy: always}}
  tasks:
    - community.docker.docker_compose_v2:
        project_name: "{{ item }}"
        definition: {services: "{{ services[item] }}"}
        pull: "{{ item }}"
      loop: [always, policy]
    - community.docker.docker_container:
        {name: web, image: "{{ image }}", pull: always, pull_check_mode_behavior: always, stop_timeout: 0}
    - community.docker.docker_image_pull: {name: "{{ image }}"}
    - community.docker.docker_image: {name: "{{ image }}", source: pull, force_source: true}
