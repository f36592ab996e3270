# Gives `text` to each module wherever it takes a name, a path or a value.
- hosts: all
  gather_facts: false
  ignore_errors: true
  vars:
    path: "/srv/{{ text }}"
    line: "{{ text.splitlines()[0] }}"
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGS+DfkKezlnMR57f8cryupkGAIGdAXbbIbetVON9rmr
  tasks:
    # No such thing exists, so each of these must fail.
    - { name: apt fails, apt: { name: "{{ text }}" } }
    - { name: apt fails, apt: { deb: "{{ text }}" } }
    - { name: apt fails, apt: { name: hello, default_release: "{{ text }}" } }
    - { name: apt_key fails, apt_key: { file: "{{ text }}" } }
    - { name: apt_repository fails, apt_repository: { repo: "{{ text }}", update_cache: false } }
    - { name: dpkg_selections fails, dpkg_selections: { name: "{{ text }}", selection: hold } }
    - { name: package fails, package: { name: "{{ text }}" } }
    - { name: pip fails, pip: { name: ["{{ text }}"], virtualenv: /srv/venv, virtualenv_command: python3 -m venv } }
    - { name: dnf fails, dnf: { name: ["{{ text }}"] } }
    - { name: pacman fails, pacman: { name: ["{{ text }}"] } }
    - { name: rpm_key fails, rpm_key: { key: "{{ text }}" } }
    - { name: service fails, service: { name: "{{ text }}", state: started } }
    - { name: systemd_service fails, systemd_service: { name: "{{ text }}", enabled: true } }
    - { name: getent fails, getent: { database: passwd, key: "{{ text }}" } }
    - { name: getent fails, getent: { database: "{{ text }}" } }
    - { name: user fails, user: { name: "{{ text }}" } }
    - { name: user fails, user: { name: lab-user, groups: "{{ text }}" } }
    - { name: group fails, group: { name: "{{ text }}" } }
    - { name: authorized_key fails, authorized_key: { user: "{{ text }}", key: "{{ key }}" } }
    - { name: cron fails, cron: { name: job, job: "true", user: "{{ text }}" } }
    - { name: file fails, file: { path: /srv, owner: "{{ text }}" } }
    - { name: file fails, file: { path: /srv, attributes: "+{{ text }}" } }
    - { name: git fails, git: { repo: "{{ text }}", dest: /srv/clone } }
    - { name: git fails, git: { repo: /srv/origin, dest: /srv/clone, version: "{{ text }}" } }
    - { name: get_url fails, get_url: { url: "{{ text }}", dest: /srv/download } }
    - { name: uri fails, uri: { url: "{{ text }}" } }
    - { name: wait_for fails, wait_for: { host: "{{ text }}", port: 22, timeout: 1 } }
    - { name: hostname fails, hostname: { name: "{{ text }}" } }
    - { name: timezone fails, timezone: { name: "{{ text }}" } }
    - { name: locale_gen fails, locale_gen: { name: ["{{ text }}"] } }
    - { name: modprobe fails, modprobe: { name: "{{ text }}" } }
    - { name: sysctl fails, sysctl: { name: "{{ text }}", value: 1, sysctl_set: true, reload: false } }
    - { name: mount fails, mount: { path: /srv/point, src: "{{ text }}", fstype: ext4, state: ephemeral } }
    - { name: filesystem fails, filesystem: { dev: "{{ text }}", fstype: ext4 } }
    - { name: lvg fails, lvg: { vg: "{{ text }}", pvs: ["{{ text }}"] } }
    - { name: lvol fails, lvol: { vg: "{{ text }}", lv: "{{ text }}", size: 1 } }
    - { name: alternatives fails, alternatives: { name: awk, path: "{{ text }}" } }
    - { name: iptables fails, iptables: { chain: "{{ text }}", jump: ACCEPT } }
    - { name: ufw fails, ufw: { rule: allow, name: "{{ text }}" } }
    - { name: pamd fails, pamd: { name: "{{ text }}", type: auth, control: required, module_path: a.so, state: absent } }
    - { name: command fails, command: { argv: ["{{ text }}"] } }
    - { name: command fails, command: { cmd: "true", chdir: "{{ text }}" } }
    - { name: async_status fails, async_status: { jid: "{{ text }}" } }
    - { name: docker_container fails, docker_container: { name: "{{ text }}", image: "{{ text }}" } }
    - { name: docker_image fails, docker_image: { name: "{{ text }}", source: pull } }
    - { name: docker_image_pull fails, docker_image_pull: { name: "{{ text }}" } }
    - { name: docker_volume fails, docker_volume: { name: "{{ text }}" } }
    - { name: docker_network fails, docker_network: { name: net, driver: "{{ text }}" } }
    - { name: docker_login fails, docker_login: { registry_url: "localhost:5001", username: "{{ text }}", password: "{{ text }}!" } }
    - { name: docker_compose_v2 fails, docker_compose_v2: { project_src: "{{ text }}" } }

    # These must take it as it is. A relative path starts with the text itself.
    - { name: file works, file: { path: "{{ text }}", state: directory } }
    - { name: copy works, copy: { content: "{{ text }}", dest: "{{ text }}/file", backup: true, validate: test -f %s } }
    - { name: slurp works, slurp: { src: "{{ text }}/file" }, register: got, failed_when: got.content | b64decode != text }
    - { name: stat works, stat: { path: "{{ text }}" }, register: got, failed_when: not got.stat.isdir }
    - { name: file works, file: { path: "{{ path }}", src: "{{ text }}", state: link, force: true, follow: false } }
    - { name: file works, file: { path: "{{ text }}", recurse: true, mode: go-rwx } }
    - { name: find works, find: { paths: ["{{ text }}"], get_checksum: true }, register: got, failed_when: got.matched != 1 }
    - { name: copy works, copy: { src: "{{ text }}/", dest: "{{ text }}.copy", remote_src: true } }
    - { name: template works, template: { src: note.j2, dest: "{{ text }}.note" } }
    - { name: lineinfile works, lineinfile: { path: "{{ text }}.note", line: "{{ text }}", backup: true } }
    - { name: blockinfile works, blockinfile: { path: "{{ text }}.note", block: "{{ text }}" } }
    - { name: replace works, replace: { path: "{{ text }}.note", regexp: BLOCK, replace: block } }
    - { name: ini_file works, ini_file: { path: "{{ text }}.ini", section: s, option: o, value: "{{ text }}" } }
    - { name: assemble works, assemble: { src: "{{ text }}", dest: "{{ text }}.whole" } }
    - { name: tempfile works, tempfile: { path: "{{ text }}", prefix: "{{ text }}", suffix: "{{ text }}" } }
    - { name: fetch works, fetch: { src: "{{ text }}/file", dest: "{{ out }}" } }
    - { name: file works, file: { path: "{{ line }}", state: directory } }
    - { name: copy works, copy: { dest: "{{ line }}/member", content: "" } }
    - { name: archive works, archive: { path: ["{{ line }}"], dest: "{{ text }}.tgz" } }
    - { name: unarchive works, unarchive: { src: "{{ text }}.tgz", dest: "{{ text }}", remote_src: true } }
    - { name: get_url works, get_url: { url: "file:///etc/passwd", dest: "{{ text }}.got" } }
    - { name: git works, git: { repo: /srv/origin, dest: "{{ text }}.clone" } }
    - { name: wait_for works, wait_for: { path: "{{ text }}/file", search_regex: ., timeout: 5 } }
    - { name: openssh_keypair works, openssh_keypair: { path: "{{ text }}.key", type: ed25519, comment: "{{ line }}" } }
    - { name: known_hosts works, known_hosts: { path: "{{ text }}.known", name: a.example, key: "a.example {{ key }}" } }
    - { name: authorized_key works, authorized_key: { user: root, path: "{{ text }}.keys", key: "{{ key }}", manage_dir: false } }
    - { name: user works, user: { name: lab-user, comment: "{{ line }}" }, register: got, failed_when: got.comment != line }
    - { name: cron works, cron: { name: "{{ line }}", job: "{{ line }}", disabled: true } }
    - { name: debconf works, debconf: { name: tzdata, question: tzdata/own, vtype: string, value: "{{ line }}" } }
    - { name: deb822_repository works, deb822_repository: { name: "{{ line }}", uris: ["http://a.example"], suites: [a], enabled: false } }
    - { name: yum_repository works, yum_repository: { name: own, description: "{{ line }}", baseurl: "http://a.example", reposdir: "{{ text }}", enabled: false } }
    - { name: kernel_blacklist works, kernel_blacklist: { name: floppy, blacklist_file: "{{ text }}.conf" } }
    - { name: sysctl works, sysctl: { name: a.b, value: "{{ line }}", sysctl_file: "{{ text }}.sysctl", reload: false } }
    - { name: mount works, mount: { path: "{{ text }}.point", src: "{{ line }}", fstype: tmpfs, state: ephemeral } }
    - { name: iptables works, iptables: { chain: INPUT, jump: ACCEPT, comment: "{{ line }}" } }
    - { name: setup works, setup: { gather_subset: ["!all"], fact_path: "{{ text }}" } }
    - name: command works
      command: { argv: [printenv, TEXT], chdir: "{{ text }}", strip_empty_ends: false }
      environment: { TEXT: "{{ text }}" }
      register: got
      failed_when: got.stdout[:-1] != text
    - { name: docker_container_info works, docker_container_info: { name: "{{ text }}" }, register: got, failed_when: got.exists }
    - { name: docker_prune works, docker_prune: { containers: true, containers_filters: { label: "{{ text }}" } } }
    - name: docker_container works
      docker_container: { name: own, image: "local:1", env: { TEXT: "{{ text }}" }, state: present }
      register: got
      failed_when: "'TEXT=' ~ text not in got.container.Config.Env"
    - { name: file works, file: { path: "{{ text }}", state: absent } }
