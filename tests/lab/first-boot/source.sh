# shellcheck shell=sh
# Serves /srv/files over HTTP, and a state tree and a playbook over Git.
/usr/local/lib/lab/install.sh git busybox >&2
git config --global user.name lab
git config --global user.email lab@git.example
git config --global gpg.format ssh
git config --global user.signingKey /root/signer
ssh-keygen -q -t ed25519 -N '' -f /root/signer

mkdir -p /srv/git/states/salt /srv/git/states/pillar /srv/git/plays
cd /srv/git/states || exit
cat >salt/top.sls <<'END'
base:
  'role:web':
    - match: grain
    - web
  'role:db':
    - match: grain
    - db
END
cat >salt/web.sls <<'END'
nginx:
  pkg.installed: []
  service.running:
    - enable: true
    - require:
      - pkg: nginx

/var/www/html/index.html:
  file.managed:
    - contents: {{ pillar['greeting'] }} from {{ grains['id'] }}
    - require:
      - pkg: nginx
END
echo '/srv/db: file.directory' >salt/db.sls
echo "base: {'*': [site]}" >pillar/top.sls
echo 'greeting: hello' >pillar/site.sls

cat >../plays/site.yaml <<'END'
- hosts: web
  tasks:
    - copy: {dest: /srv/page, content: "{{ word }} {{ inventory_hostname }}", mode: "644"}
- hosts: db
  tasks:
    - file: {path: /srv/db, state: directory}
END

for name in states plays; do
    git -C "/srv/git/$name" init --quiet --initial-branch main
    git -C "/srv/git/$name" add .
    git -C "/srv/git/$name" commit --quiet --gpg-sign --message first
done
systemd-run --quiet --unit git git daemon --export-all --base-path=/srv/git
systemd-run --quiet --unit files busybox httpd -f -h /srv/files
echo "lab@git.example $(cat /root/signer.pub)"
