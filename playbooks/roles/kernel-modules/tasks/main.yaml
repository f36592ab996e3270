# Installs modules_packages and builds every module for modules_kernels. It is not for a dry run.
- name: Find out first whether the modules build
  when: modules_try_first | bool
  block:
    - name: Try the build
      ansible.builtin.include_tasks: try.yaml

    - name: Refuse to install what does not build
      ansible.builtin.assert:
        that: modules_failures | length == 0
        fail_msg: "{{ ['Nothing was installed, because this does not build:'] + modules_failures + [modules_advice] }}"
        quiet: true

- name: Install and build
  block:
    - name: Keep the builds out of dpkg
      ansible.builtin.script: modules.sh pause
      changed_when: false

    - name: Install the modules' packages, the headers and the compiler
      ansible.builtin.apt:
        name: "{{ modules_all_packages }}"
        install_recommends: false

  always:
    # Installing Proxmox's headers builds nothing by itself.
    - name: Build the modules
      ansible.builtin.script: modules.sh build {{ modules_kernels | map('quote') | join(' ') }}
      register: modules_build
      changed_when: "'built:' in modules_build.stdout"

- name: Judge the build
  ansible.builtin.import_tasks: judge.yaml
  vars:
    modules_output: "{{ modules_build.stdout_lines }}"

- name: Check that every module is built
  ansible.builtin.assert:
    that: modules_failures | length == 0
    fail_msg: "{{ ['This does not build:'] + modules_failures + [modules_advice] }}"
    quiet: true
