- hosts: all
  gather_facts: false
  ignore_errors: true
  vars:
    site: http://someone:unguessable@127.0.0.1:8000
    ansible_pipelining: true
  tasks:
    - name: Wait for the server
      wait_for: {port: 8000}
    - name: Send requests with a login in the URL
      uri: {url: "{{ item }}", follow_redirects: none}
      loop:
        - "{{ site }}/private"
        - "{{ site }}/absent"
        - "{{ site }}/moved"
        - http://token@127.0.0.1:1/
      register: sent
    - name: Download with a login in the URL
      get_url: {url: "{{ site }}/{{ item }}", dest: "/srv/got/{{ item }}"}
      loop: [open, absent]
      when: not ansible_check_mode
      register: got
    - name: Unpack from a URL that fails
      unarchive: {src: "{{ site }}/absent.tar", dest: /srv/got, remote_src: "{{ item }}"}
      loop: [true, false]
      when: not ansible_check_mode
      register: unpacked
    - name: Hold the login back from a redirect
      uri:
        url: http://127.0.0.1:8000/moved
        user: other
        password: unheard-of
        force_basic_auth: "{{ item }}"
        unredirected_headers: [Authorization]
      loop: [true, false]
      register: held
    - name: Unpack into a relative folder
      unarchive: {src: /srv/notes.tar, dest: near, remote_src: true}
      when: not ansible_check_mode
      register: near
    - name: Name all classes and one more in a mode
      file: {path: /srv/note, mode: ga+w}
      when: not ansible_check_mode
    - name: Write down the answers
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for r in sent.results + held.results if r is not skipped %}
          {{ [r.status, r.redirected, r.url, r.location | default(none)] | to_json }}
          {% endfor %}
          {% for r in got.results + unpacked.results if r is not skipped %}
          {{ r.url | default('no url') }} shows the password: {{ 'unguessable' in r | to_json }}
          {% endfor %}
          warnings: {{ near.warnings | default([]) | length }}
      delegate_to: localhost
      check_mode: false
