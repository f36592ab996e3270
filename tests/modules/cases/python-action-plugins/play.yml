- hosts: all
  gather_facts: false
  vars:
    greeting: "hello {{ 1 + 1 }}"
    never_read: "{{ absent }}"
  tasks:
    - name: A host's text that looks like a template
      command: {argv: [printf, '\173\173 6 * 7 \175\175']}
      register: said
      changed_when: false
      check_mode: false
    - {name: Greet, greet: {dest: /srv/greeting}}
    - {name: No argument, greet: {}, ignore_errors: true, register: lacking}
    - {name: A wrong argument, greet: {dest: /srv/wrong, colour: red}, ignore_errors: true}
    - {name: Commands, whoami: , become: true, become_user: lab-user, register: who}
    - {name: Its own module, mark: , become: true, become_user: nobody, become_exe: /bin/false, register: marked}
    - {name: A collection's, ansible.posix.patch: {src: change.patch, dest: /srv/patched}}
    - name: Keep what was learnt
      copy:
        content: "{{ greeted }} {{ lacking.msg }} {{ who.names }} {{ marked.uid }}\n"
        dest: /srv/learnt
        mode: "0644"
