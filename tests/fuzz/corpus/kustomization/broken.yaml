resources: [input
