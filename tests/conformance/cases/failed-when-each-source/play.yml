# Which failures `failed_when` and `until` get to see, and which end the task at once.
- hosts: localhost
  gather_facts: false
  tasks:
    - ignore_errors: true
      block:
        - template: {src: absent.j2, dest: "{{ out }}/a"}
          failed_when: false
          register: r_absent_template
        - template: {src: unknown-filter.j2, dest: "{{ out }}/a"}
          failed_when: false
          register: r_unknown_filter
        - template: {src: unclosed.j2, dest: "{{ out }}/a"}
          failed_when: false
          register: r_unclosed
        - template: {src: "{{ out }}", dest: "{{ out }}/a"}
          failed_when: false
          register: r_folder_template
        - copy: {src: absent, dest: "{{ out }}/a"}
          failed_when: false
          register: r_absent_file
        - copy: {src: absent/, dest: "{{ out }}/a"}
          failed_when: false
          register: r_absent_folder
        - copy: {src: locked, dest: "{{ out }}/a"}
          failed_when: false
          register: r_locked
        - copy: {src: /absent, dest: "{{ out }}/a", remote_src: true}
          failed_when: false
          register: r_remote_file
        - unarchive: {src: absent.tar, dest: "{{ out }}"}
          failed_when: false
          register: r_absent_archive
        - unarchive: {src: /absent.tar, dest: "{{ out }}", remote_src: true}
          failed_when: false
          register: r_remote_archive
        - assemble: {src: absent, dest: "{{ out }}/a", remote_src: false}
          failed_when: false
          register: r_absent_parts
        - assemble: {src: /absent, dest: "{{ out }}/a"}
          failed_when: false
          register: r_remote_parts
        - script: {cmd: absent.sh}
          failed_when: false
          register: r_absent_script
        - include_vars: {file: absent.yml}
          failed_when: false
          register: r_absent_vars
        - include_vars: {dir: absent}
          failed_when: false
          register: r_absent_vars_folder
        - uri: {url: "http://127.0.0.1:9/", method: POST, src: absent}
          failed_when: false
          register: r_absent_body
        - uri: {url: "http://127.0.0.1:9/", method: POST, body_format: form-multipart, body: {f: {filename: absent}}}
          failed_when: false
          register: r_absent_form
        - fetch: {src: /absent, dest: "{{ out }}"}
          failed_when: false
          register: r_remote_fetch
        - file: {path: "{{ out }}", state: bogus}
          failed_when: false
          register: r_bad_argument
    - command: sleep 20
      timeout: 1
      failed_when: false
      retries: 2
      delay: 0
      ignore_errors: true
      register: late
    - template: {src: absent.j2, dest: "{{ out }}/a"}
      changed_when: true
      retries: 2
      delay: 0
      ignore_errors: true
      register: retried
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for name in query('varnames', '^r_') | sort %}
          {{ name }} failed={{ lookup('vars', name).failed }}
          {% endfor %}
          {% for result in [late, retried] %}
          failed={{ result.failed }} changed={{ result.changed }} attempts={{ result.attempts | default('none') }}
          {% endfor %}
