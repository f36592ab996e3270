# A download takes the place of a link and the mode of its target, unless that has the content already.
- hosts: all
  gather_facts: false
  tasks:
    - copy: {dest: "{{ out }}/old", content: "old\n", mode: "0750"}
    - copy: {dest: "{{ out }}/same", content: "new\n"}
    - file: {path: "{{ out }}/{{ item.0 }}", src: "{{ item.1 }}", state: link, force: true, follow: false}
      loop: [[replaced, old], [checked, old], [kept, same], [dangling, nowhere]]
    - get_url: {url: "file://{{ playbook_dir }}/new", dest: "{{ out }}/{{ item }}", force: true}
      loop: [replaced, kept, dangling]
    - get_url:
        url: "file://{{ playbook_dir }}/new"
        dest: "{{ out }}/checked"
        checksum: "sha1:{{ 'new\n' | hash('sha1') }}"
        mode: "0600"
