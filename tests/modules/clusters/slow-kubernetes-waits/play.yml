- hosts: all
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: space
      kubernetes.core.k8s: {kind: Namespace, name: three, wait: true}
      register: space
    - name: idle
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_sleep: 1}
      vars: {kind: Deployment, replicas: 0}
      register: idle
    - name: idle again
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_sleep: 1}
      vars: {kind: Deployment, replicas: 0}
      register: idle_again
    - name: not waited for
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_timeout: 2, wait_sleep: 1}
      vars: {kind: Deployment, replicas: 1}
      check_mode: true
      register: not_waited_for
    - name: never ready
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_timeout: 2, wait_sleep: 1}
      vars: {kind: Deployment, replicas: 1}
      register: never_ready
    - name: still not ready
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_timeout: 2, wait_sleep: 1}
      vars: {kind: Deployment, replicas: 1}
      register: still_not_ready
    - name: set never ready
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_timeout: 2, wait_sleep: 1}
      vars: {kind: StatefulSet, replicas: 1}
      register: set_never_ready
    - name: no nodes
      kubernetes.core.k8s: {template: workload.j2, wait: true, wait_timeout: 10, wait_sleep: 1}
      vars: {kind: DaemonSet}
      register: no_nodes
    - name: other reason
      kubernetes.core.k8s_info:
        {kind: Deployment, api_version: apps/v1, name: w, namespace: three, wait: true, wait_timeout: 2, wait_sleep: 1,
          wait_condition: {type: Progressing, reason: DeploymentPaused}}
      register: other_reason
    - name: unavailable
      kubernetes.core.k8s_info:
        {kind: Deployment, api_version: apps/v1, namespace: three, wait: true, wait_timeout: 2, wait_sleep: 1,
          wait_condition: {type: Available, status: false}}
      register: unavailable
    - name: available
      kubernetes.core.k8s_info:
        {kind: Deployment, api_version: apps/v1, namespace: three, wait: true, wait_timeout: 2, wait_sleep: 1,
          wait_condition: {type: Available}}
      register: available
    - name: pods
      kubernetes.core.k8s_info: {kind: Pod, namespace: three, label_selectors: [app=Deployment], wait: true, wait_timeout: 2, wait_sleep: 1}
      register: pods
    - name: start a latecomer
      ansible.builtin.shell: sleep 4; kubectl create configmap late -n three
      async: 60
      poll: 0
    - name: late
      kubernetes.core.k8s_info: {kind: ConfigMap, namespace: three, field_selectors: [metadata.name=late], wait: true, wait_sleep: 1}
      register: late
    - name: held
      kubernetes.core.k8s: {namespace: three, definition: {kind: ConfigMap, metadata: {name: held, finalizers: [test.example/hold]}}}
      register: held
    - name: never gone
      kubernetes.core.k8s: {kind: ConfigMap, name: held, namespace: three, state: absent, wait: true, wait_timeout: 2, wait_sleep: 1}
      register: never_gone
    - name: let go
      kubernetes.core.k8s: {namespace: three, state: patched, definition: {kind: ConfigMap, metadata: {name: held, finalizers: null}}}
      register: let_go
    - name: gone
      kubernetes.core.k8s: {kind: Deployment, api_version: apps/v1, name: w, namespace: three, state: absent, wait: true, wait_sleep: 1}
      register: gone
    - name: results
      ansible.builtin.template: {src: objects.j2, dest: "{{ out }}/results"}
      ignore_errors: false
      vars:
        names: >-
          space idle idle_again not_waited_for never_ready still_not_ready set_never_ready no_nodes other_reason
          unavailable available pods late held never_gone let_go gone
