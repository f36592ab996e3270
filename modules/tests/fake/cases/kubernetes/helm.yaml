lab:
  copy: [tests/lab/kubernetes/control-plane.sh]
  programs: [etcd, helm, kube-apiserver, kube-controller-manager, kubectl]
  setup: |
    systemd-run --quiet sh /lab/control-plane.sh /srv/cluster 6443
    mkdir -p /srv/chart/templates
    echo '{apiVersion: v2, name: demo, version: 1.0.0}' >/srv/chart/Chart.yaml
    printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {text: "{{ .Values.text }}"}\n' >/srv/chart/templates/text.yaml
    timeout 200 sh -c 'until install -D /srv/cluster/kubeconfig /root/.kube/config; do sleep 1; done'
tasks:
  - helm: {release_name: web, release_namespace: default, chart_ref: /srv/chart, release_values: {text: one}}
  - again
  - helm: {release_name: web, release_namespace: default, chart_ref: /srv/chart, release_values: {text: two}}
  - helm: {release_name: other, release_namespace: default, chart_ref: /srv/missing}
  - helm: {release_name: web, release_namespace: default, release_state: absent}
--- # Recorded from the lab host, and never edited.
files:
  /etc/group: |
    root:x:0:
  /etc/passwd: |
    root:x:0:0:root:/root:/bin/bash
  /srv/chart:
    kind: Directory
commands:
- task: 1
  command: '[C] helm list --output=json ''--filter=^web$'' --namespace default --deployed --failed --pending --uninstalled --uninstalling'
  probe: true
  stdout: |
    []
- task: 1
  command: '[C] helm get values --output=json --namespace default -- web'
  probe: true
  status: 1
  stderr: |
    Error: release: not found
- task: 1
  command: '[C] helm version ''--template={{.Version}}'''
  probe: true
  stdout: v4.2.0+conda-forge
- task: 1
  command: '[C] helm upgrade --install --dry-run=server --output=json --namespace default --reset-values --values=- -- web /srv/chart'
  input: '{"text": "one"}'
  probe: true
  stdout: |
    {"name":"web","info":{"first_deployed":"2027-01-03T02:23:11.462805654Z","last_deployed":"2027-01-03T02:23:11.462805654Z","description":"Dry run complete","status":"pending-install"},"chart":{"metadata":{"name":"demo","version":"1.0.0","apiVersion":"v2"},"lock":null,"templates":[{"name":"templates/text.yaml","data":"YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnTWFwCm1ldGFkYXRhOiB7bmFtZTogd2VifQpkYXRhOiB7dGV4dDogInt7IC5WYWx1ZXMudGV4dCB9fSJ9Cg==","modtime":"2027-01-03T02:23:01.70208953Z"}],"values":null,"schema":null,"schemamodtime":"0001-01-01T00:00:00Z","files":null,"modtime":"2027-01-03T02:23:01.70177389Z"},"config":{"text":"one"},"manifest":"---\n# Source: demo/templates/text.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {text: \"one\"}\n\n","version":1,"namespace":"default","apply_method":"ssa"}
- task: 1
  command: helm upgrade --install --namespace default --reset-values --values=- -- web /srv/chart
  input: '{"text": "one"}'
  stdout: |
    Release "web" does not exist. Installing it now.
    NAME: web
    LAST DEPLOYED: Sun Jan  3 02:23:11 2027
    NAMESPACE: default
    STATUS: deployed
    REVISION: 1
    DESCRIPTION: Install complete
    TEST SUITE: None
- task: 1
  after: 1
  command: '[C] helm list --output=json ''--filter=^web$'' --namespace default --deployed --failed --pending --uninstalled --uninstalling'
  probe: true
  stdout: |
    [{"name":"web","namespace":"default","revision":"1","updated":"2027-01-03 02:23:11.935851892 +0000 UTC","status":"deployed","chart":"demo-1.0.0","app_version":""}]
- task: 1
  after: 1
  command: '[C] helm get values --output=json --namespace default -- web'
  probe: true
  stdout: |
    {"text":"one"}
- task: 2
  command: '[C] helm upgrade --install --dry-run=server --output=json --namespace default --reset-values --values=- -- web /srv/chart'
  input: '{"text": "one"}'
  probe: true
  stdout: |
    {"name":"web","info":{"first_deployed":"2027-01-03T02:23:11.935851892Z","last_deployed":"2027-01-03T02:23:16.29540379Z","description":"Dry run complete","status":"pending-upgrade"},"chart":{"metadata":{"name":"demo","version":"1.0.0","apiVersion":"v2"},"lock":null,"templates":[{"name":"templates/text.yaml","data":"YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnTWFwCm1ldGFkYXRhOiB7bmFtZTogd2VifQpkYXRhOiB7dGV4dDogInt7IC5WYWx1ZXMudGV4dCB9fSJ9Cg==","modtime":"2027-01-03T02:23:01.70208953Z"}],"values":null,"schema":null,"schemamodtime":"0001-01-01T00:00:00Z","files":null,"modtime":"2027-01-03T02:23:01.70177389Z"},"config":{"text":"one"},"manifest":"---\n# Source: demo/templates/text.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {text: \"one\"}\n\n","version":2,"namespace":"default","apply_method":"ssa"}
- task: 2
  command: '[C] helm status --output=json --namespace default -- web'
  probe: true
  stdout: |
    {"name":"web","info":{"first_deployed":"2027-01-03T02:23:11.935851892Z","last_deployed":"2027-01-03T02:23:11.935851892Z","description":"Install complete","status":"deployed","resources":{"v1/ConfigMap":[{"apiVersion":"v1","data":{"text":"one"},"kind":"ConfigMap","metadata":{"annotations":{"meta.helm.sh/release-name":"web","meta.helm.sh/release-namespace":"default"},"creationTimestamp":"2027-01-03T02:23:12Z","labels":{"app.kubernetes.io/managed-by":"Helm"},"managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:text":{}},"f:metadata":{"f:annotations":{"f:meta.helm.sh/release-name":{},"f:meta.helm.sh/release-namespace":{}},"f:labels":{"f:app.kubernetes.io/managed-by":{}}}},"manager":"helm","operation":"Apply","time":"2027-01-03T02:23:12Z"}],"name":"web","namespace":"default","resourceVersion":"203","uid":"9598db1b-5f14-451a-8b54-ba8bc8f94597"}}]}},"config":{"text":"one"},"manifest":"---\n# Source: demo/templates/text.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {text: \"one\"}\n\n","version":1,"namespace":"default","apply_method":"ssa"}
- task: 2
  command: '[C] helm get hooks --namespace default -- web'
  probe: true
- task: 2
  command: '[C] helm get manifest --namespace default -- web'
  probe: true
  stdout: |+
    ---
    # Source: demo/templates/text.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: web}
    data: {text: "one"}


- task: 3
  command: '[C] helm upgrade --install --dry-run=server --output=json --namespace default --reset-values --values=- -- web /srv/chart'
  input: '{"text": "two"}'
  probe: true
  stdout: |
    {"name":"web","info":{"first_deployed":"2027-01-03T02:23:11.935851892Z","last_deployed":"2027-01-03T02:23:21.013311033Z","description":"Dry run complete","status":"pending-upgrade"},"chart":{"metadata":{"name":"demo","version":"1.0.0","apiVersion":"v2"},"lock":null,"templates":[{"name":"templates/text.yaml","data":"YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnTWFwCm1ldGFkYXRhOiB7bmFtZTogd2VifQpkYXRhOiB7dGV4dDogInt7IC5WYWx1ZXMudGV4dCB9fSJ9Cg==","modtime":"2027-01-03T02:23:01.70208953Z"}],"values":null,"schema":null,"schemamodtime":"0001-01-01T00:00:00Z","files":null,"modtime":"2027-01-03T02:23:01.70177389Z"},"config":{"text":"two"},"manifest":"---\n# Source: demo/templates/text.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {text: \"two\"}\n\n","version":2,"namespace":"default","apply_method":"ssa"}
- task: 3
  command: helm upgrade --install --namespace default --reset-values --values=- -- web /srv/chart
  input: '{"text": "two"}'
  stdout: |
    Release "web" has been upgraded. Happy Helming!
    NAME: web
    LAST DEPLOYED: Sun Jan  3 02:23:21 2027
    NAMESPACE: default
    STATUS: deployed
    REVISION: 2
    DESCRIPTION: Upgrade complete
    TEST SUITE: None
- task: 3
  after: 1
  command: '[C] helm list --output=json ''--filter=^web$'' --namespace default --deployed --failed --pending --uninstalled --uninstalling'
  probe: true
  stdout: |
    [{"name":"web","namespace":"default","revision":"2","updated":"2027-01-03 02:23:21.880873773 +0000 UTC","status":"deployed","chart":"demo-1.0.0","app_version":""}]
- task: 3
  after: 1
  command: '[C] helm get values --output=json --namespace default -- web'
  probe: true
  stdout: |
    {"text":"two"}
- task: 4
  command: '[C] helm list --output=json ''--filter=^other$'' --namespace default --deployed --failed --pending --uninstalled --uninstalling'
  probe: true
  stdout: |
    []
- task: 4
  command: '[C] helm get values --output=json --namespace default -- other'
  probe: true
  status: 1
  stderr: |
    Error: release: not found
- task: 4
  command: '[C] helm upgrade --install --dry-run=server --output=json --namespace default --reset-values --values=- -- other /srv/missing'
  input: '{}'
  probe: true
  status: 1
  stderr: |
    Error: path "/srv/missing" not found
- task: 4
  command: helm upgrade --install --namespace default --reset-values --values=- -- other /srv/missing
  input: '{}'
  status: 1
  stdout: |
    Release "other" does not exist. Installing it now.
  stderr: |
    Error: path "/srv/missing" not found
- task: 5
  command: helm uninstall --namespace default -- web
  stdout: |
    release "web" uninstalled
- task: 5
  after: 1
  command: '[C] helm list --output=json ''--filter=^web$'' --namespace default --deployed --failed --pending --uninstalled --uninstalling'
  probe: true
  stdout: |
    []
- task: 5
  after: 1
  command: '[C] helm get values --output=json --namespace default -- web'
  probe: true
  status: 1
  stderr: |
    Error: release: not found
