readers: postgres_group.present
app: {postgres_user.present: [password: "it's", createdb: true, groups: [readers]]}
modern: {postgres_user.present: [password: other, encrypted: scram-sha-256, login: false]}
changed: {postgres_user.present: [superuser: true, password: third]}
old: postgres_user.absent
space: {postgres_tablespace.present: [directory: /srv/space, owner: app]}
shop: {postgres_database.present: [owner: app, template: template0, encoding: UTF8, tablespace: space]}
moved: {postgres_database.present: [owner: changed]}
gone: postgres_database.absent
stock: {postgres_schema.present: [dbname: shop, owner: app]}
uuid-ossp: {postgres_extension.present: [maintenance_db: shop, schema: stock]}
connect: {postgres_privileges.present: [name: readers, object_name: shop, object_type: database, privileges: [ALL]]}
insert: {postgres_privileges.present: [name: readers, object_name: t, object_type: table, privileges: [SELECT, INSERT]]}
no-select: {postgres_privileges.absent: [name: changed, object_name: t, object_type: table, privileges: [SELECT]]}
