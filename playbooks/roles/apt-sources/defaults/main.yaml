# For tasks/lists.yaml: the seconds for which lists count as fresh, and whether the caller has just changed the sources.
apt_cache_age: 3600
apt_sources_changed: false
