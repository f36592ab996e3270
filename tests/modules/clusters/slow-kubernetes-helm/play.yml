- hosts: all
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: package the chart
      ansible.builtin.shell:
        cmd: >-
          helm package chart -d {{ served }} && helm package chart --version 2.0.0 -d {{ served }} && helm repo index {{ served }}
          && mkdir {{ served }}/private && cp {{ served }}/index.yaml {{ served }}/private
          && echo Basic {{ 'user:hunter2-repo' | b64encode }} >{{ served }}/private/.authorization
    - name: repo checked
      kubernetes.core.helm_repository: {name: test, repo_url: "{{ url }}"}
      check_mode: true
      register: repo_checked
    - name: repo
      kubernetes.core.helm_repository: {name: test, repo_url: "{{ url }}"}
      register: repo
    - name: repo again
      kubernetes.core.helm_repository: {name: test, repo_url: "{{ url }}"}
      register: repo_again
    - name: repo with slash
      kubernetes.core.helm_repository: {name: test, repo_url: "{{ url }}/"}
      register: repo_with_slash
    - name: repo forced
      kubernetes.core.helm_repository: {name: test, repo_url: "{{ url }}", force_update: true}
      register: repo_forced
    - name: repo elsewhere
      kubernetes.core.helm_repository: {name: test, repo_url: "{{ url }}/private"}
      register: repo_elsewhere
    - name: repo refused
      kubernetes.core.helm_repository: {name: private, repo_url: "{{ url }}/private"}
      register: repo_refused
    - name: repo private
      kubernetes.core.helm_repository: {name: private, repo_url: "{{ url }}/private", username: user, password: hunter2-repo}
      register: repo_private
    - name: repo removed
      kubernetes.core.helm_repository: {name: private, state: absent}
      register: repo_removed
    - name: repo removed again
      kubernetes.core.helm_repository: {name: private, state: absent}
      register: repo_removed_again
    - name: no namespace
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo}
      register: no_namespace
    - name: install checked
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, chart_version: 1.0.0, create_namespace: true}
      check_mode: true
      register: install_checked
    - name: installed
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, chart_version: 1.0.0, create_namespace: true, wait: true}
      register: installed
    - name: installed again
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, chart_version: 1.0.0, update_repo_cache: true}
      register: installed_again
    - name: values checked
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, chart_version: 1.0.0, values: {text: b}}
      check_mode: true
      register: values_checked
    - name: with values
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, chart_version: 1.0.0, values: {text: b, count: 12345678}}
      register: with_values
    - name: with values again
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, chart_version: 1.0.0, values: {text: b, count: 12345678}}
      register: with_values_again
    - name: newest
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: demo, chart_repo_url: "{{ url }}", values: {text: b, count: 12345678}}
      register: newest
    - name: reused
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, values: {more: c}, reuse_values: true, reset_values: false}
      register: reused
    - name: from files
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, values_files: ["{{ playbook_dir }}/values.yaml"], values: {more: d}}
      register: from_files
    - name: by set
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/demo, set_values: [{value: a.b=1}, {value: c=2, value_type: string}]}
      register: by_set
    - name: no chart
      kubernetes.core.helm: {name: r, namespace: four, chart_ref: test/none}
      register: no_chart
    - name: from folder
      kubernetes.core.helm: {name: local, namespace: four, chart_ref: "{{ playbook_dir }}/chart"}
      register: from_folder
    - name: from folder again
      kubernetes.core.helm: {name: local, namespace: four, chart_ref: "{{ playbook_dir }}/chart"}
      register: from_folder_again
    - name: remove checked
      kubernetes.core.helm: {name: r, namespace: four, state: absent}
      check_mode: true
      register: remove_checked
    - name: removed
      kubernetes.core.helm: {name: r, namespace: four, state: absent, wait: true}
      register: removed
    - name: removed again
      kubernetes.core.helm: {name: r, namespace: four, state: absent}
      register: removed_again
    - name: history kept
      kubernetes.core.helm: {name: local, namespace: four, state: absent, purge: false}
      register: history_kept
    - name: history kept again
      kubernetes.core.helm: {name: local, namespace: four, state: absent, purge: false}
      register: history_kept_again
    - name: back
      kubernetes.core.helm: {name: local, namespace: four, chart_ref: "{{ playbook_dir }}/chart", replace: true}
      register: back
    - name: only update
      kubernetes.core.helm: {name: none, namespace: four, state: absent, update_repo_cache: true}
      register: only_update
    - name: results
      ansible.builtin.template: {src: results.j2, dest: "{{ out }}/results"}
      ignore_errors: false
      vars:
        names: >-
          repo_checked repo repo_again repo_with_slash repo_forced repo_elsewhere repo_refused repo_private repo_removed
          repo_removed_again no_namespace install_checked installed installed_again values_checked with_values
          with_values_again newest reused from_files by_set no_chart from_folder from_folder_again remove_checked
          removed removed_again history_kept history_kept_again back only_update
