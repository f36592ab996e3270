#!/bin/sh
su - postgres -c 'psql -At' <<'SQL'
select rolname, rolsuper, rolcreatedb, rolcanlogin, left(rolpassword, 13) from pg_authid where rolname !~ '^pg_' order by 1;
select roleid::regrole, member::regrole from pg_auth_members where member > 16000;
select datname, datdba::regrole, dattablespace > 16000, datacl from pg_database order by 1;
select relacl from pg_class where relname = 't';
\c shop
select extname, extnamespace::regnamespace from pg_extension order by 1;
SQL
