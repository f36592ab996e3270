#!/bin/sh
lab-app publish moving:1 old
docker pull localhost:5000/moving:1
lab-app publish moving:1 new
lab-app publish private:latest
mkdir /etc/other /etc/helped
echo '{"psFormat": "é", "auths": {"localhost:5001": {"auth": "YTpi"}, "kept": {"auth": "YTpi"}}}' >/etc/other/config.json
cp /etc/other/config.json /etc/other/leaving.json

# A credential helper that keeps one login in a file.
echo '{"credsStore": "file"}' >/etc/helped/config.json
cat >/usr/local/bin/docker-credential-file <<'END'
#!/bin/sh
case $1 in
store) cat >/etc/helped/stored ;;
erase) rm /etc/helped/stored ;;
get) cat /etc/helped/stored 2>/dev/null || ! echo 'credentials not found in native keychain' ;;
list) echo '{}' ;;
esac
END
chmod 755 /usr/local/bin/docker-credential-file
