# shellcheck shell=sh
api=$SERVED/api/v3/collections/acme
put "$SERVED/api/index" '{"available_versions": {"v3": "v3/"}}'
# sources FOLDER NAME VERSION DEPENDENCIES
sources() {
    put "$1/galaxy.yml" "{namespace: acme, name: $2, version: $3, dependencies: {$4}," \
        'readme: README.md, authors: [acme], build_ignore: [drafts]}'
    put "$1/roles/r/tasks/main.yml" "# $2 $3"
    put "$1/drafts/main.yml" '# draft'
}
# publish NAME VERSION DEPENDENCIES
publish() {
    built=src/$1-$2
    archive=$SERVED/acme-$1-$2.tar.gz
    put "$built/main.yml" "# $1 $2"
    sum() { sha256sum "$1" | cut -d' ' -f1; }
    put "$built/FILES.json" "{\"format\": 1, \"files\": [{\"name\": \"main.yml\", \"ftype\": \"file\"," \
        "\"chksum_sha256\": \"$(sum "$built/main.yml")\"}]}"
    put "$built/MANIFEST.json" "{\"collection_info\": {\"namespace\": \"acme\", \"name\": \"$1\"," \
        "\"version\": \"$2\", \"dependencies\": {$3}}, \"file_manifest_file\": {\"name\": \"FILES.json\"}}"
    tar -C "$built" -czf "$archive" MANIFEST.json FILES.json main.yml
    put "$api/$1/versions/$2/index" "{\"version\": \"$2\", \"href\": \"\", \"namespace\": {\"name\": \"acme\"}," \
        "\"collection\": {\"name\": \"$1\"}, \"download_url\": \"$SERVER/${archive##*/}\"," \
        "\"artifact\": {\"sha256\": \"$(sum "$archive")\"}, \"metadata\": {\"dependencies\": {$3}}}"
    put "$api/$1/index" '{}'
    listed=$(for at in "$api/$1"/versions/*/; do printf '{"version": "%s"},' "$(basename "$at")"; done)
    put "$api/$1/versions/index" "{\"data\": [${listed%,}], \"links\": {\"next\": null}}"
}
show() { grep -rH '^#' "$1" --include main.yml | sort; }
for version in 1.0.0 1.9.0 1.10.0 2.0.0 3.0.0-beta.1; do publish base "$version" ''; done
publish app 1.0.0 '"acme.base": ">=1.0.0,<2.0.0"'
publish app 2.0.0 '"acme.base": ">=2.0.0"'
publish broken 1.0.0 ''
echo more >>"$SERVED/acme-broken-1.0.0.tar.gz"
install() { quiet ansible-galaxy collection install "$@"; }
try install acme.app -p newest
try show newest
try install acme.app 'acme.base:<2.0.0,!=1.10.0' -p older
try show older
try install acme.app -p older
try show older
try install acme.app:1.0.0 -p older --force
try show older
try install acme.app:1.0.0 -p older --force-with-deps
try show older
try install acme.app -p older --upgrade
try show older
try install acme.base --pre -p preview
try install acme.app --no-deps -p preview
try show preview
try install acme.app:2.0.0 acme.base:1.0.0 -p none
try install acme.absent -p none
try install acme.broken -p none
try show none
sources folder own 0.1.0 'acme.base: 1.0.0'
git init -q repo
sources repo/inner cloned 0.2.0 ''
git -C repo add -A
git -C repo -c user.name=test -c user.email=test@example.test commit -qm first
git -C repo tag v1
put requirements.yml <<END
collections:
  - {source: ./folder, type: dir}
  - {name: "file://$PWD/repo#inner", type: git, version: v1}
  - {name: acme.app, version: "1.0.0"}
END
try quiet ansible-galaxy install -r requirements.yml
try show home/.ansible/collections
try ansible-galaxy collection list
try ansible-galaxy collection list acme.app --format json
try install "$SERVER/acme-base-1.9.0.tar.gz" -p fetched
try show fetched
mkdir "$SERVED/private"
cp -r "$SERVED/api" "$SERVED/private"
put "$SERVED/private/.authorization" 'Token abc'
put ansible.cfg '[galaxy]' 'server_list = own' '[galaxy_server.own]' "url = $SERVER/private/"
try install acme.base:2.0.0 -p private
echo 'token = abc' >>ansible.cfg
try install acme.base:2.0.0 -p private
try show private
