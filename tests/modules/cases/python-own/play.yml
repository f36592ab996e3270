- hosts: all
  gather_facts: false
  vars:
    loud: "{{ 'nested' | shout }}"
  module_defaults:
    note: {text: by default}
  tasks:
    - name: First
      note: {path: /srv/first, text: "one\n", token: s3cret-token}
      environment: {COLOUR: blue}
      register: first
    - name: Nothing of the first is left
      note: path=/srv/second
      register: second
    - name: As another user
      note: {path: /srv/open/third, text: three}
      become: true
      become_user: lab-user
      register: third
    - name: Hidden
      note: {path: /srv/hidden, text: hidden}
      no_log: true
    - name: A loop of failures
      note: {path: /srv/never, text: "{{ item }}"}
      loop: [refuse, crash]
      ignore_errors: true
      register: failures
    - name: A wrong parameter
      note: {path: /srv/never, txet: x}
      ignore_errors: true
    - name: Ours wins over the native one
      hostname: name=other
      register: own
    - name: JSON in a file
      wants_json: {items: [1, {a: é}, null]}
      register: wanted
    - name: JSON in the source
      placeholder: {word: it's}
      register: placed
    - name: Words in a file
      old_style: {word: "two  words; $HOME"}
      register: words
    - name: A status fails it
      old_style: word=x status=2
      ignore_errors: true
    - name: No result
      old_style: word=silence
      ignore_errors: true
      register: silent
    - name: Jobs
      when: not ansible_check_mode
      block:
        - name: Waited for
          note: {path: /srv/waited, text: waited}
          async: 60
          poll: 1
          register: waited
        - name: Left running
          note: {path: /srv/left, text: left, pause: 3}
          async: 60
          poll: 0
          register: job
        - name: Not finished yet
          async_status: {jid: "{{ job.ansible_job_id }}"}
          register: early
        - name: Finished
          async_status: {jid: "{{ job.ansible_job_id }}"}
          register: left
          until: left is finished
          retries: 60
          delay: 1
    - name: Results
      delegate_to: localhost
      check_mode: false
      copy:
        dest: "{{ out }}/results"
        content: |
          {{ first.seen }} {{ first.diff }} {{ first.warnings }}
          {{ second.seen }} {{ third.seen }} {{ last_note }}
          {{ failures.results | map(attribute='msg') }} {{ failures.results[0].code }}
          {{ own.seen | default(own.msg) | regex_replace('[(].*[)]') }} {{ wanted.seen }} {{ placed.seen }} {{ words.seen }}
          {{ silent.rc }} {{ silent.msg }}
          {% if not ansible_check_mode %}
          {{ waited.seen }} {{ early is finished }} {{ left.changed }} {{ left.seen }}
          {% endif %}
          {{ 'a' | shout(times=2) }} {{ ['b', 'c'] | map('shout') | list }} {{ {'a': 1} | inverted }} {{ 1 | with_context }}
          {{ 'anna' is palindrome }} {{ ['ab', 'aa'] | select('palindrome') | list }}
          {{ query('described', 'loud', 'absent') }} {{ lookup('described', 'loud', joiner='~') }}
          {{ [1, 2, 2] | community.general.counter }} {{ 'é' | community.general.unicode_normalize('NFD') | length }} {{ 'www.example.co.uk' | community.dns.get_public_suffix }}
          {{ lookup('community.general.collection_version', 'absent.collection') }}
    - name: A filter that fails
      debug: {msg: "{{ '' | shout }}"}
      ignore_errors: true
