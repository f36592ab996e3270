- hosts: all
  gather_facts: false
  tasks:
    - name: Fewer variables than it has
      community.docker.docker_container: {name: subset, image: "app:1", state: present, env: {A: "1"}, stop_timeout: 3}
    - name: Exactly these variables
      community.docker.docker_container: {name: strict, image: "app:1", state: present, env: {A: "1"}, comparisons: {env: strict}}
    - name: Differences that are ignored
      community.docker.docker_container: {name: ignored, image: "app:2", state: present, env: {A: "9"}, comparisons: {"*": ignore}}
    - name: Limits change in place
      community.docker.docker_container: {name: limits, image: "app:1", state: present, memory: 128M, restart_policy: always}
      when: not ansible_check_mode  # where Ansible overlooks the change
    - name: A share of the processors
      community.docker.docker_container: {name: cpus, image: "app:1", state: present, cpus: 0.5}
    - name: Another image
      community.docker.docker_container: {name: image, image: "app:2", state: present, keep_volumes: false}
    - name: Another name of the image
      community.docker.docker_container: {name: alias, image: "app:alias", state: present}
    - name: Start
      community.docker.docker_container: {name: halted}
    - name: Stop
      community.docker.docker_container: {name: running, state: stopped, force_kill: true}
    - name: Pause
      community.docker.docker_container: {name: paused, paused: true}
    - name: Restart
      community.docker.docker_container: {name: restarted, restart: true}
    - name: Remove
      community.docker.docker_container: {name: removed, state: absent}
    - name: One more network
      community.docker.docker_container: {name: joined, image: "app:1", state: present, networks: [{name: front, aliases: [x]}, {name: back}]}
    - name: Only another network
      community.docker.docker_container:
        {name: moved, image: "app:1", state: present, networks: [{name: back}], networks_cli_compatible: false, comparisons: {networks: strict}}
    - name: Some of its ports
      community.docker.docker_container: {name: ported, image: "app:1", state: present, ports: ["8080:80"], volumes: ["/srv:/srv"]}
    - name: A label from the image
      community.docker.docker_container:
        {name: subset, image: "app:1", state: present, labels: {original: "yes"}, image_label_mismatch: fail, comparisons: {labels: strict}}
      ignore_errors: true
    - name: No image
      community.docker.docker_container: {name: nothing}
      ignore_errors: true
