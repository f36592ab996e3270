# Each way of writing an object, for a second run to leave alone.
- hosts: all
  gather_facts: false
  vars:
    release: 1
    config: "{{ lookup('file', lookup('env', 'KUBECONFIG')) | from_yaml }}"
    settings: {kind: ConfigMap, data: {release: "v{{ release }}"}}
  module_defaults:
    kubernetes.core.k8s: {namespace: steady}
  tasks:
    - name: A kind and its first object in one list
      kubernetes.core.k8s:
        definition:
          - {kind: Namespace, metadata: {name: steady}}
          - "{{ lookup('file', 'crd.yaml') | from_yaml }}"
          - {apiVersion: test.example/v1, kind: Widget, metadata: {name: a}, size: "{{ release }}"}
    - name: Replaced
      kubernetes.core.k8s:
        definition: {apiVersion: test.example/v1, kind: Widget, metadata: {name: b}, size: "{{ release }}"}
        force: true
    - name: Applied
      kubernetes.core.k8s: {name: a, definition: "{{ settings }}", apply: true, kubeconfig: "{{ config }}"}
    - name: Applied by the server
      kubernetes.core.k8s: {name: b, definition: "{{ settings }}", apply: true, server_side_apply: {field_manager: test}}
    - name: A secret, with a token in place of the context's
      kubernetes.core.k8s:
        definition: {kind: Secret, metadata: {name: s}, stringData: {key: "hunter2-{{ release }}", same: hunter2-same}}
        apply: true
        context: nobody
        api_key: "{{ config.users[0].user.token }}"
    - name: What the server rewrites
      kubernetes.core.k8s:
        definition: {kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1000m}}}
    - name: A chart that makes up a password
      kubernetes.core.helm:
        name: demo
        namespace: steady
        chart_ref: "{{ playbook_dir }}/files/chart"
        kubeconfig: "{{ config }}"
        set_values: [{value: "text=hunter2-{{ release }}"}]  # Known as a secret by now.
      register: chart
    - name: The secret was no argument
      ansible.builtin.assert: {that: "'hunter2' not in chart.command"}
    - name: Read the secrets
      kubernetes.core.k8s_info: {kind: Secret, namespace: steady}
