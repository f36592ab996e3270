echo old >/srv/patched
