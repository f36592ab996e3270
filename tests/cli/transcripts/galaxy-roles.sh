# shellcheck shell=sh
commit() { git -C "$1" add -A && git -C "$1" -c user.name=test -c user.email=test@example.test commit -qm "$2"; }
# role FOLDER MARK [DEPENDENCY]
role() {
    put "$1/meta/main.yml" "dependencies: [${3:-}]"
    put "$1/tasks/main.yml" "# $2"
}
show() {
    grep -rH '^#' "$1" --include main.yml | sort
    grep -rH '^version' "$1" | sort
}
for version in 1.9.0 1.10.0; do
    role "src/web-$version" "web $version" 'acme.base, local_role'
    mkdir -p "$SERVED/files"
    tar -C src -czf "$SERVED/files/web-$version.tar.gz" "web-$version"
done
put "$SERVED/api/index" '{"available_versions": {"v1": "v1/", "v3": "v3/"}}'
put "$SERVED/api/v1/roles/index" '{"results": [{"id": 7}]}'
put "$SERVED/api/v1/roles/7/versions/index" <<END
{"next_link": "/api/v1/more/", "results": [{"name": "1.9.0", "download_url": "$SERVER/files/web-1.9.0.tar.gz"}]}
END
put "$SERVED/api/v1/more/index" "{\"results\": [{\"name\": \"1.10.0\", \"download_url\": \"$SERVER/files/web-1.10.0.tar.gz\"}]}"
git init -q repo.git
role repo.git old
commit repo.git old
git -C repo.git tag v1
role repo.git new
commit repo.git new
role src/packed packed
tar -C src/packed -czf packed.tar.gz .
put requirements.yml <<END
roles:
  - {src: acme.web, version: 1.9.0}
  - {src: "git+file://$PWD/repo.git", version: v1, name: pinned}
  - {src: "file://$PWD/repo.git", scm: git}
  - {src: packed.tar.gz, name: packed}
  - {src: "$SERVER/files/web-1.9.0.tar.gz", name: fetched}
END
try quiet ansible-galaxy install -r requirements.yml -p roles
try show roles
try quiet ansible-galaxy role install acme.web,1.10.0 -p roles
try show roles/acme.web
try quiet ansible-galaxy role install acme.web -p roles --force
try show roles/acme.web
try quiet ansible-galaxy role install acme.web,3.0.0 -p other
try quiet ansible-galaxy role install --no-deps acme.web,1.9.0,renamed
try show home/.ansible/roles
try ansible-galaxy role list -p roles | sort
try quiet ansible-galaxy role install "git+file://$PWD/absent" -p other
try quiet ansible-galaxy role remove -p roles packed
try ls roles
