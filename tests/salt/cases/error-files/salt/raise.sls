{{ raise('stop') }}
