loaded: shared
