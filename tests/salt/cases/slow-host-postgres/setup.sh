#!/bin/sh
pg_ctlcluster 15 main start || :
for _ in $(seq 60); do pg_isready -q && break; sleep 1; done
install -d -o postgres /srv/space
su - postgres -c psql <<'SQL'
create role old; create role changed login; create database gone; create database moved;
create table t (a int); grant select on t to changed;
SQL
