default: app
