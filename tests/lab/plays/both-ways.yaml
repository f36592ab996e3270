- hosts: all
  gather_facts: false
  vars:
    every_byte: "{{ (('AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8gISIjJCUmJygpKissLS4vMDEy' ~ 'f4D+/34uCn4u') * 1000) }}"
  tasks:
    - tempfile: { path: /var/tmp }
      register: file
    - copy: { content: "{{ every_byte | b64decode }}", dest: "{{ file.path }}" }
    - slurp: { src: "{{ file.path }}" }
      register: back
      failed_when: back.content != every_byte
    - fetch: { src: "{{ file.path }}", dest: "{{ out }}/fetched", flat: true }
    - script: apart.sh
      register: answer
      failed_when: answer.stderr != 'apart\n'
    - debug:
        msg: I am {{ answer.stdout }}
