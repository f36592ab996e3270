- hosts: all
  gather_facts: false
  become: true
  vars:
    ansible_user: lab-user
    ansible_ssh_private_key_file: /no/key
    ansible_password: SECRET-login
    ansible_sudo_pass: SECRET-login
    ansible_su_pass: SECRET-root
  tasks:
    - set_fact: { token: "SECRET-token-{{ 99999999 | random }}" }
      no_log: true
    - copy: { content: "token = {{ token }}\n", dest: /etc/token, mode: "0600", validate: test -s %s }
    - lineinfile: { path: /etc/again, regexp: ^again, line: "again {{ token }}", create: true }
    - command: { cmd: cat, stdin: "{{ token }}" }
    - shell: echo "$TOKEN"
      environment: { TOKEN: "{{ token }}" }
    - shell: echo "$TOKEN"
      environment: { TOKEN: "{{ token }}" }
      async: 20
      poll: 1
    - user: { name: made, password: "$6$SECRET-hash{{ token }}", generate_ssh_key: true, force: true, ssh_key_type: ed25519, ssh_key_passphrase: SECRET-phrase }
    - openssh_keypair: { path: /root/pair, type: ed25519, passphrase: SECRET-pair, force: true }
    - debconf: { name: tzdata, question: tzdata/secret, vtype: password, value: "{{ token }}" }
    # Over the program `ssh`, curl gets these.
    - uri: { url: "http://127.0.0.1:9/", user: me, password: SECRET-web, force_basic_auth: true, headers: { X-Token: "{{ token }}" }, status_code: [-1] }
      failed_when: false
