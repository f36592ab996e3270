- hosts: all
  gather_facts: false
  ignore_errors: true
  vars:
    site: http://127.0.0.1:8000
    ansible_pipelining: true
  tasks:
    - name: Wait for the server
      wait_for: {port: 8443}
    - name: Wait in vain
      wait_for: {port: 1, timeout: 1}
    - name: Wait for a greeting without forwarding
      wait_for: {port: 22, search_regex: OpenSSH, connect_timeout: 2}
      remote_user: lab-admin
      vars: {ansible_user: lab-admin}
    - name: Download with a list of checksums
      get_url: {url: "{{ site }}/file", dest: /srv/got/checked, checksum: "sha256:{{ site }}/sums", mode: "0600"}
    - name: Download what is newer
      get_url: {url: "{{ site }}/large", dest: /srv/got/large}
    - name: Download with a wrong checksum
      get_url: {url: "{{ site }}/file", dest: /srv/got/wrong, checksum: "md5:00"}
      when: not ansible_check_mode
    - name: Send requests
      uri:
        url: "{{ item.url }}"
        method: "{{ item.method | default(omit) }}"
        body: "{{ item.body | default(omit) }}"
        body_format: "{{ item.format | default(omit) }}"
        ca_path: "{{ item.ca | default(omit) }}"
        user: someone
        password: unguessable
        return_content: true
      loop:
        - {url: "{{ site }}/echo", method: PUT, body: {a: [1, b c]}, format: form-urlencoded}
        - {url: "{{ site }}/moved"}
        - {url: "{{ site }}/private"}
        - {url: "{{ site }}/packed"}
        - {url: "{{ site }}/absent"}
        - {url: "https://localhost:8443/file"}
        - {url: "https://localhost:8443/file", ca: /srv/cert.pem}
      register: sent
    - name: Send a request without forwarding
      uri: {url: "{{ site }}/echo", method: POST, body: {a: 1}, body_format: json}
      vars: {ansible_user: lab-admin}
      register: unforwarded
    - name: Write down the answers
      copy:
        dest: "{{ out }}/results"
        content: |
          {% for r in sent.results + [unforwarded] if r is not skipped %}
          {{ [r.status, r.redirected, r.url, r.json | default(r.content)] | to_json }}
          {% endfor %}
      delegate_to: localhost
      check_mode: false
