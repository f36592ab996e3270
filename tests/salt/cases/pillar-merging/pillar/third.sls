app: {who: third, third: true}
