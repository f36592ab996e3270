- hosts: all
  gather_facts: false
  ignore_errors: true
  vars:
    config: "{{ lookup('file', lookup('env', 'KUBECONFIG')) | from_yaml }}"
  tasks:
    - name: space checked
      kubernetes.core.k8s: {kind: Namespace, name: one}
      check_mode: true
      register: space_checked
    - name: space
      kubernetes.core.k8s: {kind: Namespace, name: one}
      register: space
    - name: space again
      kubernetes.core.k8s: {kind: namespace, name: one}
      register: space_again
    - name: made
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: "1", z: "2"}}}
      register: made
    - name: same
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: "1"}}}
      register: same
    - name: patch checked
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: "3"}}}
      check_mode: true
      register: patch_checked
    - name: patched
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: "3", z: null}}}
      register: patched
    - name: replaced
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {w: "4"}}, force: true}
      register: replaced
    - name: replaced again
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {w: "4"}}, force: true}
      register: replaced_again
    - name: nothing to patch
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {w: "4"}}, state: patched}
      register: nothing_to_patch
    - name: applied
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {x: "1", z: "2"}}, apply: true}
      register: applied
    - name: applied again
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {x: "1", z: "2"}}, apply: true}
      register: applied_again
    - name: applied less
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {x: "1"}}, apply: true}
      register: applied_less
    - name: on server
      kubernetes.core.k8s:
        {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {x: "1"}}, apply: true,
          server_side_apply: {field_manager: first}}
      register: on_server
    - name: on server again
      kubernetes.core.k8s:
        {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {x: "1"}}, apply: true,
          server_side_apply: {field_manager: first}}
      register: on_server_again
    - name: conflict
      kubernetes.core.k8s:
        {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {x: "2"}}, apply: true,
          server_side_apply: {field_manager: second}}
      register: conflict
    - name: forced
      kubernetes.core.k8s:
        {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {x: "2"}}, apply: true,
          server_side_apply: {field_manager: second, force_conflicts: true}}
      register: forced
    - name: hashed
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: h}, data: {z: "é <", a: "1"}}, append_hash: true}
      register: hashed
    - name: hashed secret
      kubernetes.core.k8s:
        {namespace: one, append_hash: true,
          definition: {kind: Secret, metadata: {name: h}, type: Opaque, data: {a: YWJj}}}
      register: hashed_secret
    - name: hashed text
      kubernetes.core.k8s: {namespace: one, append_hash: true, definition: {kind: Secret, metadata: {name: h}, stringData: {a: abc}}}
      register: hashed_text
    - name: secret
      kubernetes.core.k8s: {namespace: one, definition: {kind: Secret, metadata: {name: s}, stringData: {key: hunter2-one}}}
      register: secret
    - name: secret again
      kubernetes.core.k8s: {namespace: one, definition: {kind: Secret, metadata: {name: s}, stringData: {key: hunter2-one}}}
      register: secret_again
    - name: hidden
      kubernetes.core.k8s:
        {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x.y: "1", shown: "2"}},
          hidden_fields: ["data[x.y]", metadata.managedFields]}
      register: hidden
    - name: invalid
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: Not_A_Name}, data: {}}}
      register: invalid
    - name: invalid checked
      kubernetes.core.k8s: {namespace: one, definition: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: [1]}}}
      check_mode: true
      register: invalid_checked
    - name: no namespace
      kubernetes.core.k8s: {kind: ConfigMap, name: a}
      register: no_namespace
    - name: no such kind
      kubernetes.core.k8s: {kind: Gadget, name: a, api_version: nowhere.example/v1}
      register: no_such_kind
    - name: no such kind absent
      kubernetes.core.k8s: {kind: Gadget, name: a, api_version: nowhere.example/v1, state: absent}
      register: no_such_kind_absent
    - name: forbidden
      kubernetes.core.k8s: {kind: ConfigMap, name: a, namespace: one, state: absent, context: nobody}
      register: forbidden
    - name: impersonated
      kubernetes.core.k8s: {kind: ConfigMap, name: a, namespace: one, state: absent, impersonate_user: somebody}
      register: impersonated
    - name: wrong uid
      kubernetes.core.k8s: {kind: ConfigMap, name: a, namespace: one, state: absent, delete_options: {preconditions: {uid: other}}}
      register: wrong_uid
    - name: delete checked
      kubernetes.core.k8s: {kind: ConfigMap, name: a, namespace: one, state: absent}
      check_mode: true
      register: delete_checked
    - name: deleted
      kubernetes.core.k8s: {kind: ConfigMap, name: a, namespace: one, state: absent}
      register: deleted
    - name: deleted again
      kubernetes.core.k8s: {kind: ConfigMap, name: a, namespace: one, state: absent}
      register: deleted_again
    - name: left
      kubernetes.core.k8s_info: {kind: ConfigMap, namespace: one}
      register: left
    - name: by token
      kubernetes.core.k8s_info:
        kind: cm
        name: b
        namespace: one
        host: "{{ config.clusters[0].cluster.server }}"
        ca_cert: "{{ config.clusters[0].cluster['certificate-authority'] }}"
        api_key: "{{ config.users[0].user.token }}"
      environment: {KUBECONFIG: /dev/null}
      register: by_token
    - name: by mapping
      kubernetes.core.k8s_info: {kind: configmaps, name: b, namespace: one, kubeconfig: "{{ config }}"}
      environment: {KUBECONFIG: /dev/null}
      register: by_mapping
    - name: by variable
      kubernetes.core.k8s: {kind: Namespace, name: one}
      environment: {K8S_AUTH_CONTEXT: nobody}
      register: by_variable
    - name: results
      ansible.builtin.template: {src: objects.j2, dest: "{{ out }}/results"}
      ignore_errors: false
      vars:
        names: >-
          space_checked space space_again made same patch_checked patched replaced replaced_again nothing_to_patch
          applied applied_again applied_less on_server on_server_again conflict forced hashed hashed_secret hashed_text
          secret secret_again hidden invalid invalid_checked no_namespace no_such_kind no_such_kind_absent forbidden
          impersonated wrong_uid delete_checked deleted deleted_again left by_token by_mapping by_variable
