plugin_routing:
  action:
    old: {redirect: own.tools.front}
  modules:
    old: {redirect: own.tools.back}
