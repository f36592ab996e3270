app: {motd: "two\nlines"}
