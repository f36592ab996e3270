extra: loaded
