- hosts: all
  gather_facts: false
  tasks:
    - name: Log in
      community.docker.docker_login:
        registry_url: localhost:5001
        username: lab-user
        password: lab-password
        config_path: "{{ item }}"
      loop: [~/.docker/config.json, /etc/other/config.json, /etc/helped/config.json]
      register: logins
    - name: Log in afresh
      community.docker.docker_login: {registry: "localhost:5001", username: lab-user, password: lab-password, reauthorize: true}
      register: afresh
    - name: A wrong password
      community.docker.docker_login: {registry: "localhost:5001", username: lab-user, password: wrong}
      ignore_errors: true
    - name: No password
      community.docker.docker_login: {registry: "localhost:5001", username: lab-user}
      ignore_errors: true
    - name: Log out
      community.docker.docker_login: {registry: "localhost:5001", state: absent, config_path: /etc/other/leaving.json}
      register: logout
    - name: Pull
      community.docker.docker_image_pull:
        name: "{{ item.name }}"
        tag: "{{ item.tag | default(omit) }}"
        pull: "{{ item.pull | default(omit) }}"
        platform: "{{ item.platform | default(omit) }}"
      loop:
        - {name: "localhost:5000/moving:1", pull: not_present, platform: linux}
        - {name: "localhost:5000/moving", tag: "1"}
        - {name: "localhost:5001/private", pull: not_present}
      register: pulls
    - name: An image that is not there
      community.docker.docker_image_pull: {name: "localhost:5000/missing"}
      ignore_errors: true
    - name: No engine
      community.docker.docker_image_pull: {name: "localhost:5000/moving:1", docker_host: "unix:///run/nothing.sock"}
      ignore_errors: true
    - name: Results
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in logins.results + [afresh, logout] %}
          {{ result.changed }} {{ result.login_result | default('none') | to_json(sort_keys=true) }}
          {% endfor %}
          {% for result in pulls.results %}
          {{ result.changed }} {{ result.actions }} {{ result.image.RepoTags | default(result.image) }}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
