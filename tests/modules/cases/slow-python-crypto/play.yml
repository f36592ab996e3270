- hosts: all
  gather_facts: false
  collections: [community.crypto]
  tasks:
    - name: Keys
      openssl_privatekey: {path: "/srv/{{ item }}.key", type: ECC, curve: secp256r1, mode: "0640"}
      loop: [ca, site]
    - name: Certificates
      when: not ansible_check_mode
      block:
        - name: The authority's request
          community.crypto.openssl_csr:
            {path: /srv/ca.csr, privatekey_path: /srv/ca.key, common_name: Lab CA, basic_constraints: ["CA:TRUE"], use_common_name_for_san: false}
        - name: The authority
          x509_certificate: {path: /srv/ca.crt, csr_path: /srv/ca.csr, privatekey_path: /srv/ca.key, provider: selfsigned}
        - name: The site's request
          ansible.builtin.openssl_csr:
            {path: /srv/site.csr, privatekey_path: /srv/site.key, common_name: site.example, subject_alt_name: ["DNS:site.example", "IP:192.0.2.1"]}
        - name: The site's certificate
          community.crypto.x509_certificate:
            {path: /srv/site.crt, csr_path: /srv/site.csr, ownca_path: /srv/ca.crt, ownca_privatekey_path: /srv/ca.key, provider: ownca}
        - name: Read it
          community.crypto.x509_certificate_info: {path: /srv/site.crt}
          register: info
        - name: Results
          copy: {dest: "{{ out }}/results", content: "{{ info.subject }} {{ info.issuer }} {{ info.subject_alt_name }} {{ info.expired }}\n"}
          delegate_to: localhost
    - name: A file from the controller
      ansible.posix.patch: {src: change.diff, dest: /srv/patched}
