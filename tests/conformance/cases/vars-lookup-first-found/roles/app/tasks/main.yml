- include_vars: "{{ item }}"
  with_first_found:
    - files: ["{{ absent }}.yml", second.yml]
      paths: [nowhere, ../vars]
- include_vars: "{{ lookup('first_found', params) }}"
  vars: {params: {files: [absent.yml, second.yml], paths: [vars]}}
- include_tasks: "{{ item }}"
  with_first_found: [absent.yml, more.yml]
- {debug: , with_first_found: [{files: [absent], skip: true}]}
- {debug: , with_first_found: [absent], ignore_errors: true}
- template: {src: "{{ item }}", dest: "{{ out }}/templated"}
  with_first_found: [absent.j2, page.j2]
