default: base
