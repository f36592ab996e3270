# Cloning, moving between versions, local changes, bare clones and archives.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  environment:
    GIT_AUTHOR_DATE: &date 2020-01-01T00:00:00Z
    GIT_COMMITTER_DATE: *date
    GIT_AUTHOR_NAME: a
    GIT_COMMITTER_NAME: a
    EMAIL: a@example.com
  module_defaults:
    git: {repo: "{{ out }}/w/origin", dest: "{{ out }}/w/clone"}
  tasks:
    - shell: |
        git init -q -b main {{ out }}/w/origin && cd {{ out }}/w/origin
        echo 1 > f && git add f && git commit -qm 1 && git tag -a v1 -m v1 && git branch dev
        echo 2 > f && git commit -qam 2
    - {register: r01_check, git: {}, check_mode: true}
    - {register: r02_clone, git: {}}
    - {register: r03_again, git: {}}
    - {register: r04_tag, git: {version: v1}}
    - {register: r05_branch, git: {version: dev}}
    - shell: echo x > {{ out }}/w/clone/f
    - {register: r06_dirty, git: {version: dev}}
    - {register: r07_no_update, git: {update: false}}
    - {register: r08_forced, git: {version: dev, force: true}}
    - {register: r09_head, git: {}}
    - shell: cd {{ out }}/w/clone && git checkout -q main && echo 3 > f && git commit -qam 3
    - {register: r10_own_commit, git: {version: main}}
    - {register: r11_unknown, git: {version: nonsense}}
    - {register: r12_bare, git: {dest: "{{ out }}/w/bare", bare: true}}
    - {register: r13_shallow, git: &shallow {dest: "{{ out }}/w/shallow", depth: 1, archive: "{{ out }}/w/a.tar"}}
    - {register: r14_again, git: *shallow}
    - shell: cd {{ out }} && { cat w/clone/f; git -C w/shallow rev-list --count HEAD; tar tf w/a.tar; } > state; rm -rf w
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for name in query('varnames', '^r[0-9]') | sort %}
          {% set r = lookup('vars', name) %}
          {{ name }} {{ 'failed' if r is failed else [r.changed, r.before | default('-'), r.after | default('-')] | to_json }}
          {% endfor %}
