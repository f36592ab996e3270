# The `diff` in the results of modules that need root. The conformance case file-result-diff has the others.
- hosts: all
  gather_facts: false
  diff: true
  tasks:
    - apt: {name: hello}
      register: package
    - apt_repository: {repo: "deb http://deb.debian.org/debian bookworm contrib", update_cache: false}
      register: source
    - yum_repository: {name: extra, description: Extra, baseurl: "file:///srv", reposdir: /srv/repos}
      register: repository
    - debconf: {name: tzdata, question: tzdata/Areas, value: Asia, vtype: select}
      register: answer
    - ansible.posix.authorized_key:
        user: lab-user
        key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl note
      register: key
    - file: {path: /srv/owned, owner: nobody, group: "1", modification_time: "202001010000.00"}
      register: owned
    - copy:
        dest: "{{ out }}/results"
        content: |
          {% for result in [source, repository, answer, key, owned] %}
          {{ result.diff | default('none') | to_json(sort_keys=true) }}
          {% endfor %}
          {{ package.diff.prepared | default('none') | regex_replace('\\d+ not upgraded', 'some not upgraded') }}
      delegate_to: localhost
      check_mode: false
      diff: false
