# What background jobs leave behind: awkward output, failures, a timeout, and a module that is no command.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars:
    ansible_async_dir: "{{ out }}/jobs"
  tasks:
    - shell: "{{ item }}"
      loop:
        - printf 'a"b\\n\t\033é\n\nc\\\r\n\n'; echo oops >&2; exit 3
        - sleep 30
      async: 5
      poll: 0
      register: started
    - file: {path: "{{ out }}/made", state: directory, mode: "0755"}
      async: 60
      poll: 0
      register: other
    - command: {cmd: cat, stdin: fed}
      async: 60
      poll: 1
      register: polled
    - async_status: {jid: "{{ item.ansible_job_id }}"}
      loop: "{{ started.results + [other] }}"
      register: ended
      until: ended is finished
      retries: 60
      delay: 2
    - async_status: {jid: "{{ other.ansible_job_id }}", mode: cleanup}
    - async_status: {jid: "{{ other.ansible_job_id }}"}
      register: gone
    - file: {path: "{{ out }}/jobs", state: absent}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for r in ended.results + [polled, gone] %}
          {{ [r is failed, r.changed, r.finished, r.rc | default('-'), r.stdout, r.stderr, r.msg | default('-')] | to_json }}
          {% endfor %}
