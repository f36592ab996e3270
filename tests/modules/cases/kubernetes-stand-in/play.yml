- hosts: all
  gather_facts: false
  tasks:
    - name: Add a repository
      kubernetes.core.helm_repository: {name: new, repo_url: "http://a.test/new"}
    - name: Take a name that is in use
      kubernetes.core.helm_repository: {name: old, repo_url: "http://a.test/other"}
      ignore_errors: true
      check_mode: true
    - name: Remove a repository
      kubernetes.core.helm_repository: {name: old, state: absent}
