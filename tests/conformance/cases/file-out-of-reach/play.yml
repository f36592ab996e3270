# A link that leads in a circle is not a missing file, and check mode does not miss a file to fetch.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - shell: cd {{ out }} && ln -sfn circle circle && ln -sfn nowhere dangling
      check_mode: false
    - stat: {path: "{{ out }}/circle", follow: true}
      register: circle
    - stat: {path: "{{ out }}/dangling", follow: true}
      register: dangling
    - fetch: {src: "{{ out }}/missing", dest: "{{ out }}/fetched"}
      register: fetched
    - copy:
        dest: "{{ out }}/results-{{ ansible_check_mode }}"
        content: "{{ circle is failed }} {{ dangling.stat.exists }} {{ fetched is failed }} {{ fetched is skipped }} {{ fetched.changed }}\n"
      check_mode: false
