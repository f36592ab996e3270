- hosts: localhost
  gather_facts: false
  vars:
    folder: "{{ out }}/o*d [1]"
    patterns:
      - "a.txt"
      - "*.txt"
      - "?.txt"
      - "??.txt"
      - "[ab].txt"
      - "[!a].txt"
      - "sub/*"
      - "sub/.*"
      - "sub/.h*"
      - "sub/[.]h*"
      - "sub/?hidden"
      - "empty/.*"
      - "*/"
      - "a.tx*/"
      - "a.txt/"
      - "*/.hidden"
      - "s*b/../a*"
      - "dangling"
      - "dang*"
      - "two w*"
      - "caf?"
      - "x[1]"
      - "x[[]1]"
      - "open["
      - "back\\sl*"
      - "$(*"
      - "-r*"
      - "only-next-door*"
  tasks:
    - file: { path: "{{ item }}", state: directory, mode: "0755" }
      loop: ["{{ folder }}/sub", "{{ folder }}/empty", "{{ out }}/old [1]"]
    - copy: { dest: "{{ folder }}/{{ item }}", content: "", mode: "0644" }
      loop: [a.txt, sub/.hidden, two words, café, "x[1]", "open[", "back\\slash", "-rf", "../old [1]/only-next-door"]
    - file: { path: "{{ folder }}/dangling", src: nowhere, state: link, force: true, follow: false }
    - command: { cmd: "true", chdir: "{{ folder }}", creates: "{{ item }}" }
      loop: "{{ patterns }}"
      register: guarded
    - copy:
        dest: "{{ out }}/ran"
        mode: "0644"
        content: |
          {% for result in guarded.results %}
          {{ result.item }} {{ result.changed }}
          {% endfor %}
