# The files of the last release that passed the health check, and release.json: its tag, and its images' ids.
compose_last_good: "{{ compose_folder }}/.last-good"
compose_files: [docker-compose.yml, .env]
compose_good_release: "{{ compose_good_file.stdout | from_json if compose_good_file.stdout else {} }}"

# For the template.
compose_tag: "{{ compose_image_tag | string or compose_good_release.tag | default('', true) or 'latest' }}"

# What Compose would otherwise interpret between double quotes.
compose_escapes: {'\': '\\', '"': '\"', '$': '$$', "\n": '\n', "\r": '\r'}

# In a delegated task, `ansible_host` is the other host's.
compose_address: "{{ hostvars[inventory_hostname].ansible_host | default(inventory_hostname) }}"
compose_url_host: "{{ '[' ~ compose_address ~ ']' if ':' in compose_address else compose_address }}"
