default: seen
