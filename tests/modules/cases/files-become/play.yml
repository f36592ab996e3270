- hosts: all
  gather_facts: false
  become: true
  become_user: lab-user
  ignore_errors: true
  tasks:
    - name: A folder in the account's home
      file: { path: ~/made, state: directory }
    - name: A new file belongs to the account
      copy: { dest: /srv/t/open/new, content: "new\n" }
    - name: A folder that takes no temporary file
      lineinfile: { path: /srv/t/closed/mine, line: added }
    - name: The same, written in place
      lineinfile: { path: /srv/t/closed/also-mine, line: added, unsafe_writes: true }
    - name: A file cannot be given away
      file: { path: /srv/t/closed/mine, owner: root }
    - name: A file that cannot be read
      slurp: { src: /srv/t/secret }
    - name: It can still be looked at
      stat: { path: /srv/t/secret }
      register: secret
      failed_when: secret.stat.readable or secret.stat.checksum is defined
    - name: It is not taken for missing
      lineinfile: { path: /srv/t/secret, line: old, state: absent }
