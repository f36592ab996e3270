- name: "{{ cluster_layer.name }}: install the chart"
  kubernetes.core.helm:
    binary_path: "{{ cluster_helm_program or cluster_helm_folder ~ '/linux-' ~ cluster_architecture ~ '/helm' }}"
    kubeconfig: "{{ cluster_config_path or omit }}"
    name: "{{ cluster_chart.release | default(cluster_layer.name) }}"
    namespace: "{{ cluster_layer.namespace | default('default') }}"
    create_namespace: true
    chart_ref: "{{ cluster_copy.path ~ '/' ~ cluster_chart.path if cluster_chart.path is defined else cluster_chart.ref }}"
    chart_repo_url: "{{ cluster_chart.repo | default(omit) }}"
    chart_version: "{{ cluster_chart.version | default(omit) }}"
    values: "{{ cluster_chart['values'] if 'values' in cluster_chart else {} }}"
    wait: true
    wait_for_jobs: true
    timeout: "{{ cluster_timeout }}s"
  vars:
    cluster_chart: "{{ cluster_layer.chart }}"
  when: cluster_layer.chart is defined and not cluster_helm.changed | default(false)
  register: cluster_release

- name: "{{ cluster_layer.name }}: apply the manifests"
  kubernetes.core.k8s:
    namespace: "{{ cluster_layer.namespace | default('default') }}"
    src: "{{ item if '://' in item else omit }}"
    definition: "{{ omit if '://' in item else lookup('template', cluster_path) if item.endswith('.j2') else lookup('file', cluster_path, rstrip=false) }}"
  vars:
    cluster_path: "{{ [cluster_files, item] | path_join }}"
  loop: "{{ cluster_layer.manifests | default([]) }}"
  register: cluster_manifests

- name: "{{ cluster_layer.name }}: apply the objects"
  kubernetes.core.k8s:
    namespace: "{{ cluster_layer.namespace | default('default') }}"
    definition: "{{ cluster_layer.objects }}"
  when: cluster_layer.objects | default([]) | length > 0
  register: cluster_objects

# Into a file, since what it builds may hold Secrets.
- name: "{{ cluster_layer.name }}: build the kustomize folder"
  ansible.builtin.command:
    argv: [kubectl, kustomize, "{{ cluster_copy.path }}/{{ cluster_layer.kustomize }}", --output, "{{ cluster_copy.path }}/.built.yaml"]
  when: cluster_layer.kustomize is defined
  changed_when: false
  check_mode: false

- name: "{{ cluster_layer.name }}: apply the kustomize folder"
  kubernetes.core.k8s:
    namespace: "{{ cluster_layer.namespace | default('default') }}"
    src: "{{ cluster_copy.path }}/.built.yaml"
  when: cluster_layer.kustomize is defined
  register: cluster_built

- name: "{{ cluster_layer.name }}: note that a dry run has nothing to wait for"
  ansible.builtin.set_fact:
    cluster_is_pending: true
  when:
    - ansible_check_mode
    - "[cluster_helm | default({}), cluster_release, cluster_manifests, cluster_objects, cluster_built] | select('changed') | list | length > 0"

- name: Wait for the layer
  when: not cluster_is_pending
  block:
    - name: Wait for its objects
      ansible.builtin.import_tasks: wait.yaml
      vars:
        cluster_waits: "{{ lookup('template', 'waits.yaml.j2') | from_yaml + cluster_layer.wait | default([]) }}"

    # A webhook's pod is ready before its service and its certificate are. Only a request shows that all three work.
    - name: "{{ cluster_layer.name }}: wait for the admission webhooks"
      kubernetes.core.k8s:
        namespace: "{{ cluster_layer.namespace | default('default') }}"
        definition: "{{ item }}"
      loop: "{{ cluster_layer.webhooks | default([]) }}"
      loop_control:
        label: "{{ item.kind }}"
      check_mode: true
      diff: false
      changed_when: false
      register: cluster_probe
      until: cluster_probe.result.metadata.uid is defined
      retries: "{{ cluster_retries }}"
      delay: 2
