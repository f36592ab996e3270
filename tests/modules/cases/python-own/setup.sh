mkdir -m 777 /srv/open
