# The application's name: that of its Compose project, and of its folder.
compose_app: app
compose_folder: /opt/{{ compose_app }}

# The template of docker-compose.yml. The one that is supplied runs one container from the next settings.
compose_template: "{{ playbook_dir }}/../templates/docker-compose.yml.j2"

# The image, without a tag.
compose_image: ""

# The tag to deploy. "" keeps the tag of the last good release, so that a run of site.yaml does not undo a
# deployment; the first release is `latest`.
compose_image_tag: ""

# The port on the host, and the one in the container.
compose_port: 8080
compose_container_port: 80

# Variables for .env, which the containers get too. Any text is safe, `$`, quotes and line ends included. The file
# is never shown. A secret that is empty stops the run, since that is what a missing CI variable looks like.
compose_env: {}
compose_secrets: {}

# When to pull: `missing`, or `always` to follow a tag that moves, as deploy.yaml does. A dry run never pulls.
compose_pull: missing

# A login to make first, if there is a user name. "" for the registry means Docker Hub.
compose_registry: ""
compose_registry_username: ""
compose_registry_password: ""

# The address that must answer, asked from the host, and the status codes that count. "" asks nothing, and leaves
# only Compose's own verdict.
compose_health_path: /
compose_health_url: http://127.0.0.1:{{ compose_port }}{{ compose_health_path }}
compose_health_status: [200]

# Whether the controller asks too, as it does for `make deploy VM_IP=...`, and at which address.
compose_check_from_controller: false
compose_public_health_url: http://{{ compose_url_host }}:{{ compose_port }}{{ compose_health_path }}

# How often to ask again, and the seconds between two tries.
compose_health_retries: 20
compose_health_delay: 3

# Seconds for the containers to be running, and healthy where they have a check of their own.
compose_start_timeout: 120
