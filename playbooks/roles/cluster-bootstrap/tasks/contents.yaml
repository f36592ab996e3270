- name: Install Helm
  ansible.builtin.include_tasks: helm.yaml
  when: cluster_charts | length > 0 and cluster_helm_program | length == 0

- name: Apply everything in order
  environment: "{{ cluster_environment }}"
  module_defaults:
    kubernetes.core.k8s:
      kubeconfig: "{{ cluster_config_path or omit }}"
      apply: true
      server_side_apply:
        field_manager: "{{ cluster_field_manager }}"
        force_conflicts: true
    kubernetes.core.k8s_info:
      kubeconfig: "{{ cluster_config_path or omit }}"
  block:
    - name: Lend the first server the folders
      when: (cluster_layers | selectattr('kustomize', 'defined') | list + cluster_charts | selectattr('path', 'defined') | list) | length > 0
      check_mode: false
      diff: false
      block:
        - name: Make a private folder
          ansible.builtin.tempfile:
            state: directory
            prefix: cluster-bootstrap.
          register: cluster_copy
          changed_when: false

        - name: Copy the folders
          ansible.builtin.copy:
            src: "{{ cluster_files }}/"
            dest: "{{ cluster_copy.path }}"
            mode: "0600"
            directory_mode: "0700"
          changed_when: false

    - name: Apply the CRDs
      ansible.builtin.include_tasks: layer.yaml
      vars:
        cluster_layer: {name: CRDs, manifests: "{{ cluster_crds }}"}
      when: cluster_crds | length > 0

    - name: Make the namespaces
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Namespace
          metadata: "{{ {'name': item} if item is string else item }}"
      loop: "{{ cluster_namespaces }}"
      register: cluster_made_namespaces

    # The loops are over numbers, so that no secret is printed as an item.
    - name: Write the secrets
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Secret
          metadata:
            name: "{{ cluster_secret.name }}"
            namespace: "{{ cluster_secret.namespace }}"
          type: "{{ cluster_secret.type | default('Opaque') }}"
          data: "{{ dict(cluster_secret.data | list | zip(cluster_secret.data.values() | map('string') | map('b64encode'))) }}"
        hidden_fields: [data, metadata.annotations]
      loop: "{{ range(cluster_secrets | length) | list }}"
      loop_control:
        label: "{{ cluster_secret.namespace }}/{{ cluster_secret.name }}"
      vars:
        cluster_secret: "{{ cluster_secrets[item] }}"
      diff: false
      register: cluster_written_secrets

    - name: Note that a dry run has nothing to wait for
      ansible.builtin.set_fact:
        cluster_is_pending: true
      when: ansible_check_mode and (cluster_made_namespaces is changed or cluster_written_secrets is changed)

    - name: Apply the layers
      ansible.builtin.include_tasks: layer.yaml
      loop: "{{ range(cluster_layers | length) | list }}"
      loop_control:
        loop_var: cluster_layer_number
        label: "{{ cluster_layer.name }}"
      vars:
        cluster_layer: "{{ cluster_layers[cluster_layer_number] }}"

    - name: Run the smoke test
      when: not cluster_is_pending
      block:
        - name: See that the cluster is ready
          ansible.builtin.import_tasks: wait.yaml
          vars:
            cluster_layer: {name: Smoke test}
            cluster_waits: "{{ cluster_smoke_waits }}"

        - name: "Smoke test: ask the addresses"
          ansible.builtin.uri:
            url: "{{ item }}"
          loop: "{{ cluster_smoke_urls }}"
          register: cluster_answer
          until: cluster_answer is succeeded
          retries: "{{ cluster_retries }}"
          delay: 2
          check_mode: false

  always:
    # They may hold secrets, and `file` would leave a copy in converge's undo journal.
    - name: Take the folders back
      ansible.builtin.command:
        argv: [rm, -rf, --, "{{ cluster_copy.path }}"]
      when: cluster_copy.path is defined
      changed_when: false
      check_mode: false
