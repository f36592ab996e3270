- hosts: all
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: from file
      kubernetes.core.k8s: {src: objects.yaml, namespace: two}
      register: from_file
    - name: from file again
      kubernetes.core.k8s: {src: objects.yaml, namespace: two}
      register: from_file_again
    - name: widget
      kubernetes.core.k8s: {template: widget.j2}
      vars: {size: 1}
      register: widget
    - name: widget grown
      kubernetes.core.k8s: {template: [{path: widget.j2}]}
      vars: {size: 2}
      register: widget_grown
    - name: widget strategic
      kubernetes.core.k8s: {template: widget.j2, merge_type: strategic-merge}
      vars: {size: 3}
      register: widget_strategic
    - name: from text
      kubernetes.core.k8s: {namespace: two, definition: "kind: ConfigMap\nmetadata: {name: t}\n---\n---\nkind: ConfigMap\nmetadata: {name: u}"}
      register: from_text
    - name: typed list
      kubernetes.core.k8s: {namespace: two, definition: {kind: ConfigMapList, apiVersion: v1, items: [{metadata: {name: v}}]}}
      register: typed_list
    - name: empty list
      kubernetes.core.k8s: {definition: []}
      register: empty_list
    - name: filtered
      kubernetes.core.k8s:
        namespace: two
        label_selectors: ["tier in (web, db)", "!old"]
        definition:
          - {kind: ConfigMap, metadata: {name: web, labels: {tier: web}}}
          - {kind: ConfigMap, metadata: {name: db, labels: {tier: db}}}
          - {kind: ConfigMap, metadata: {name: old, labels: {tier: web, old: "yes"}}}
      register: filtered
    - name: stops
      kubernetes.core.k8s:
        namespace: two
        definition: [{kind: ConfigMap, metadata: {name: BAD}}, {kind: ConfigMap, metadata: {name: never}}]
      register: stops
    - name: goes on
      kubernetes.core.k8s:
        namespace: two
        continue_on_error: true
        definition: [{kind: ConfigMap, metadata: {name: BAD}}, {kind: ConfigMap, metadata: {name: after}}]
      register: goes_on
    - name: by label
      kubernetes.core.k8s_info: {kind: ConfigMap, label_selectors: [tier, tier != db]}
      register: by_label
    - name: by field
      kubernetes.core.k8s_info: {kind: ConfigMap, namespace: two, field_selectors: [metadata.name=db]}
      register: by_field
    - name: by name anywhere
      kubernetes.core.k8s_info: {kind: ConfigMap, name: db}
      register: by_name_anywhere
    - name: by name and label
      kubernetes.core.k8s_info: {kind: ConfigMap, name: db, namespace: two, label_selectors: [tier=web]}
      register: by_name_and_label
    - name: only metadata
      kubernetes.core.k8s_info: {kind: ConfigMap, name: first, namespace: two, metadata_only: true}
      register: only_metadata
    - name: no object
      kubernetes.core.k8s_info: {kind: ConfigMap, name: none, namespace: two}
      register: no_object
    - name: no api
      kubernetes.core.k8s_info: {kind: Gadget, api_version: nowhere.example/v1}
      register: no_api
    - name: no version
      kubernetes.core.k8s_info: {kind: Widget, namespace: two}
      register: no_version
    - name: no group
      kubernetes.core.k8s_info: {kind: Deployment, namespace: two}
      register: no_group
    - name: name but other label
      kubernetes.core.k8s: {kind: ConfigMap, name: t, namespace: two, state: absent, label_selectors: [tier=web]}
      register: name_but_other_label
    - name: no name
      kubernetes.core.k8s: {kind: ConfigMap, namespace: two, state: absent}
      register: no_name
    - name: delete by label
      kubernetes.core.k8s: {kind: ConfigMap, namespace: two, state: absent, label_selectors: [tier=web]}
      register: delete_by_label
    - name: delete by label again
      kubernetes.core.k8s: {kind: ConfigMap, namespace: two, state: absent, label_selectors: [tier=web]}
      register: delete_by_label_again
    - name: left
      kubernetes.core.k8s_info: {kind: ConfigMap, namespace: two}
      register: left
    - name: delete all
      kubernetes.core.k8s: {kind: ConfigMap, namespace: two, state: absent, delete_all: true}
      register: delete_all
    - name: delete all again
      kubernetes.core.k8s: {kind: ConfigMap, namespace: two, state: absent, delete_all: true}
      register: delete_all_again
    - name: generated
      kubernetes.core.k8s: {kind: ConfigMap, namespace: two, generate_name: gen-, hidden_fields: [metadata.name]}
      register: generated
    - name: results
      ansible.builtin.template: {src: objects.j2, dest: "{{ out }}/results"}
      ignore_errors: false
      vars:
        names: >-
          from_file from_file_again widget widget_grown widget_strategic from_text typed_list empty_list filtered stops
          goes_on by_label by_field by_name_anywhere by_name_and_label only_metadata no_object no_api no_version
          no_group name_but_other_label no_name delete_by_label delete_by_label_again left delete_all delete_all_again
          generated
